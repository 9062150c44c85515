import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { beforeEach, expect, test, vi } from 'vitest';
import { Keychain } from '../../src/store/secrets/keychain.ts';
import { ensureKey, rotateToken } from '../../src/store/secrets/secrets.ts';
import { scratchHome } from '../support/scratch.ts';

const keychain = new Keychain(fileURLToPath(new URL('../stand-ins/security.js', import.meta.url)));
let folder: string;
beforeEach(() => {
  folder = scratchHome().root;
  vi.stubEnv('STAND_IN_FOLDER', folder);
});

test('a key is made once and can be rotated, and never stands in argv', () => {
  const first = ensureKey(keychain, 'token');
  keychain.add('token', 'late');
  expect(ensureKey(keychain, 'token')).toBe(first);
  const second = rotateToken(keychain);
  expect(second).not.toBe(first);
  expect(keychain.read('token')).toBe(second);
  const commandLines = new Set(readFileSync(join(folder, 'argv'), 'utf8').trim().split('\n'));
  expect(commandLines).toEqual(new Set(['-i', 'find-generic-password -s mcp-browser -a token -w']));
});

test('quotes and line breaks survive, and a value too long for one line changes nothing', () => {
  const value = 'a "b" \\ \'ü\'\n-w c';
  keychain.write('http-credentials', value);
  expect(() => keychain.write('http-credentials', 'x'.repeat(4000))).toThrow('too long');
  expect(keychain.read('http-credentials')).toBe(value);
});

test('a locked keychain is not taken for an empty one', () => {
  writeFileSync(join(folder, 'locked'), '');
  expect(() => keychain.read('token')).toThrow(/interaction is not allowed.*unlock it/);
  expect(() => rotateToken(keychain)).toThrow('unlock it');
});
