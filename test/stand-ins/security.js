#!/usr/bin/env node
// Stands in for macOS's `security`, keeping its items in STAND_IN_FOLDER. A file `locked` there locks the keychain.
import { appendFileSync, existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

const folder = process.env.STAND_IN_FOLDER;
const argv = process.argv.slice(2);
appendFileSync(join(folder, 'argv'), `${argv.join(' ')}\n`);
const isInteractive = argv[0] === '-i';
const words = isInteractive ? readFileSync(0, 'utf8').slice(0, 4096).trim().split(/\s+/) : argv;
const option = (name) => words[words.indexOf(name) + 1];
const item = join(folder, `${option('-s')}.${option('-a')}`);

/** In interactive mode, the exit code says nothing about a command. */
function fail(message) {
  console.error(`security: ${message}`);
  process.exit(isInteractive ? 0 : 44);
}

if (existsSync(join(folder, 'locked'))) fail('User interaction is not allowed.');
if (words[0] === 'find-generic-password') {
  if (!existsSync(item)) fail('The specified item could not be found in the keychain.');
  console.log(readFileSync(item, 'utf8'));
} else {
  if (existsSync(item) && !words.includes('-U')) fail('The specified item already exists in the keychain.');
  writeFileSync(item, option('-w'));
}
