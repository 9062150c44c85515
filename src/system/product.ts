import { existsSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';

function findPackageRoot(folder: string): string {
  return existsSync(join(folder, 'package.json')) || folder === '/' ? folder : findPackageRoot(dirname(folder));
}

export const PACKAGE_ROOT = findPackageRoot(dirname(fileURLToPath(import.meta.url)));

export const VERSION: string = JSON.parse(readFileSync(join(PACKAGE_ROOT, 'package.json'), 'utf8')).version;

/** The file of a program that runs elsewhere, such as the page script. */
export function bundlePath(name: string): string {
  return join(PACKAGE_ROOT, 'dist', `${name}.js`);
}
