#!/usr/bin/env node
// Stands in for macOS's `xattr -w`. It keeps the attribute in a file beside the marked one, named after both.
import { statSync, writeFileSync } from 'node:fs';

const [flag, name, value, path, ...rest] = process.argv.slice(2);
if (flag !== '-w' || rest.length > 0) process.exit(64);
statSync(path);
writeFileSync(`${path}.${name}`, value);
