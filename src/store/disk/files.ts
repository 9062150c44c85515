import { linkSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';
import { hasCode, messageOf, SetupError } from '../../common/errors.ts';
import { makePrivateFolder } from './paths.ts';
import { draftOf, replaceFile } from './replace-file.ts';

/** A file's text as editors save it: UTF-8, or UTF-16 with a byte order mark. Undefined if there is no file. */
export function readText(path: string): string | undefined {
  try {
    return legacyHookDecode(readFileSync(path));
  } catch (error) {
    if (hasCode(error, 'ENOENT')) return undefined;
    const fix = hasCode(error, 'ENOTDIR') ? 'set MCP_BROWSER_HOME to a folder' : 'check that it is a file of yours';
    throw new SetupError(`Cannot read ${path} (${messageOf(error)}); ${fix}.`);
  }
}

/** Undefined if the file is missing or holds no JSON object. */
export function readJsonObject(path: string): Record<string, unknown> | undefined {
  const text = readText(path);
  try {
    const value = JSON.parse(text ?? '');
    return typeof value === 'object' && value !== null ? value : undefined;
  } catch {
    return undefined;
  }
}

/** A store's JSON object: undefined if there is no file, and empty if the file is damaged. Refuses a newer format. */
export function readStore(path: string, knownVersion: number): Record<string, unknown> | undefined {
  if (readText(path) === undefined) return undefined;
  const record = readJsonObject(path) ?? {};
  refuseNewerFormat(path, record.version, knownVersion);
  return record;
}

export function writePrivateFile(path: string, text: string): void {
  makePrivateFolder(dirname(path));
  try {
    replaceFile(path, text, 0o600);
  } catch (error) {
    throw explainWrite(path, error);
  }
}

export function isDiskFull(error: unknown): boolean {
  return hasCode(error, 'ENOSPC', 'EDQUOT', 'EFBIG');
}

function explainWrite(path: string, error: unknown): unknown {
  if (!isDiskFull(error)) return error;
  return new SetupError(`There is no room on the disk for ${path} (${messageOf(error)}); free some space.`);
}

/** Creates the file whole, or returns false if it exists. Of two processes that race, one wins. */
export function createPrivateFile(path: string, text: string): boolean {
  makePrivateFolder(dirname(path));
  const draft = draftOf(path);
  try {
    writeFileSync(draft, text, { mode: 0o600 });
    linkSync(draft, path);
    return true;
  } catch (error) {
    if (hasCode(error, 'EEXIST')) return false;
    throw explainWrite(path, error);
  } finally {
    rmSync(draft, { force: true });
  }
}

export function refuseNewerFormat(path: string, found: unknown, known: number): void {
  if (typeof found === 'number' && found > known) {
    throw new SetupError(`${path} has format version ${found}, from a newer mcp-browser; upgrade to use it.`);
  }
}
