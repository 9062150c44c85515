import { copyFileSync, existsSync, mkdtempSync, rmSync, statSync } from 'node:fs';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type Sqlite from 'libsql';
import { hasCode, messageOf, SetupError } from '../../common/errors.ts';
import { clip } from '../../common/text.ts';

const MAX_TRIES = 3;

export type Query = <Row>(sql: string) => Row[];

/** A running browser locks its databases, so each is read from a private copy. That is deleted before anything else runs. */
export function readCopy<Result>(file: string, read: (query: Query) => Result): Result {
  const Database: typeof Sqlite = createRequire(import.meta.url)('libsql');
  const folder = mkdtempSync(join(tmpdir(), 'mcp-browser-'));
  let database: Sqlite.Database | undefined;
  try {
    const copy = join(folder, 'copy');
    copyAtRest(file, copy);
    const opened = new Database(copy);
    database = opened;
    return read(<Row>(sql: string) => opened.prepare(sql).all() as Row[]);
  } catch (error) {
    if (error instanceof SetupError || hasCode(error, 'EPERM', 'EACCES')) throw error;
    throw new SetupError(
      `${file} cannot be read (${clip(messageOf(error), 200)}). Try again, or export the cookies and import that file.`,
    );
  } finally {
    database?.close();
    rmSync(folder, { recursive: true, force: true });
  }
}

/** The newest rows may be in a journal alone, and the three files must be of one moment. */
function copyAtRest(file: string, copy: string): void {
  const endings = ['', '-wal', '-journal'];
  const stamp = () => endings.map((ending) => statSync(file + ending, { throwIfNoEntry: false })?.mtimeMs).join();
  for (let attempt = 0; attempt < MAX_TRIES; attempt++) {
    const before = stamp();
    for (const ending of endings) {
      rmSync(copy + ending, { force: true });
      if (!ending || existsSync(file + ending)) copyFileSync(file + ending, copy + ending);
    }
    if (stamp() === before) return;
  }
  throw new Error('the browser keeps writing to it');
}
