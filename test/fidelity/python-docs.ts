/** Python's documentation, as Debian installs it: real pages that nobody wrote for these tests. */

import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { lookup } from 'mime-types';
import { sample } from '../support/matrix.ts';
import type { Site } from '../support/site.ts';

const FOLDERS = ['/usr/share/doc/python3.11/html', '/usr/share/doc/python3/html'];
const VARIED = [
  'index.html',
  'search.html',
  'download.html',
  'genindex-Z.html',
  'tutorial/introduction.html',
  'tutorial/index.html',
  'library/json.html',
  'library/operator.html',
  'library/hashlib.html',
  'reference/lexical_analysis.html',
  'c-api/list.html',
  'faq/general.html',
  'library/gzip.html',
];

function folder(): string {
  const found = FOLDERS.find((each) => existsSync(join(each, 'index.html')));
  if (!found) throw new Error('Install python3.11-doc (python3-doc on newer systems).');
  return found;
}

const files = () => readdirSync(folder(), { recursive: true, encoding: 'utf8' }).sort();

/** A varied few, or with FIDELITY_PAGES=n that many, spread evenly over all. */
export function docPages(): string[] {
  const wanted = Number(process.env.FIDELITY_PAGES);
  if (!wanted) return sample(VARIED, 3);
  const all = files().filter((file) => file.endsWith('.html'));
  const count = Math.min(wanted, all.length);
  return Array.from({ length: count }, (_, index) => all[Math.floor((index * all.length) / count)] ?? '');
}

export function serveDocs(site: Site): void {
  for (const file of files()) {
    const path = join(folder(), file);
    if (!statSync(path, { throwIfNoEntry: false })?.isFile()) continue;
    site.route(`/${file}`, (response) =>
      response.setHeader('content-type', lookup(file) || 'text/plain').end(readFileSync(path)),
    );
  }
}
