/** The library's SQLite file: opened at its first use, migrated, and set aside if it turns out damaged. */
import { closeSync, existsSync, openSync, realpathSync, statSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname } from 'node:path';
import type Sqlite from 'libsql';
import { messageOf, SetupError } from '../../common/errors.ts';
import type { Range, Slice } from '../../protocol/owner/library.ts';
import { moveAside } from '../disk/damaged-files.ts';
import { refuseNewerFormat } from '../disk/files.ts';
import { makePrivateFolder } from '../disk/paths.ts';
import { MIGRATIONS } from './migrations.ts';

const BUSY_WAIT_MS = 5000;
const WRITE_DELAY_MS = 250;
const MAX_WAITING_WRITES = 2000;

type Value = string | number | null;
/** Counts of the journal's pages, or -1 where no checkpoint could start. */
type Checkpoint = { busy: number; log: number; checkpointed: number };
type Task<Result> = (sql: Sql) => Result;

/** Runs SQL on one connection. Statements are fixed texts, and each is prepared once. */
export class Sql {
  private readonly statements = new Map<string, Sqlite.Statement>();

  constructor(readonly connection: Sqlite.Database) {}

  all<Row>(text: string, ...values: Value[]): Row[] {
    return this.prepared(text).all(values) as Row[];
  }

  first<Row>(text: string, ...values: Value[]): Row | undefined {
    return this.all<Row>(text, ...values)[0];
  }

  slice<Row>(text: string, { offset, limit }: Range, ...values: Value[]): Slice<Row> {
    const rows = this.all<Row>(`${text} LIMIT ? OFFSET ?`, ...values, limit + 1, offset);
    return { rows: rows.slice(0, limit), hasMore: rows.length > limit };
  }

  /** Gives the id of the row that was inserted last. */
  run(text: string, ...values: Value[]): number {
    return Number(this.prepared(text).run(values).lastInsertRowid);
  }

  pragma(name: 'user_version' | 'data_version'): number {
    return this.first<Record<string, number>>(`PRAGMA ${name}`)?.[name] ?? 0;
  }

  inTransaction<Result>(task: Task<Result>): Result {
    this.connection.exec('BEGIN IMMEDIATE');
    try {
      const result = task(this);
      this.connection.exec('COMMIT');
      return result;
    } catch (error) {
      if (this.connection.inTransaction) this.connection.exec('ROLLBACK');
      throw error;
    }
  }

  private prepared(text: string): Sqlite.Statement {
    const statement = this.statements.get(text) ?? this.connection.prepare(text);
    this.statements.set(text, statement);
    return statement;
  }
}

export class Database {
  private opened: { sql: Sql; inode: number | undefined } | undefined;
  private waiting: Task<unknown>[] = [];
  private timer: NodeJS.Timeout | undefined;
  private lastWarning = '';
  private isClosed = false;

  constructor(
    private readonly path: string,
    private readonly warn: (message: string) => void,
  ) {}

  get exists(): boolean {
    return existsSync(this.path);
  }

  read<Result>(task: Task<Result>): Result {
    this.flush();
    return this.use(task);
  }

  /** Runs the task in one transaction. */
  write<Result>(task: Task<Result>): Result {
    this.flush(BUSY_WAIT_MS);
    return this.use((sql) => sql.inTransaction(task));
  }

  /** Queues a write that no caller waits for. A failure is a warning, and browsing goes on. */
  writeLater(task: Task<unknown>): void {
    if (this.isClosed || this.waiting.length >= MAX_WAITING_WRITES) return;
    this.waiting.push(task);
    this.flushSoon();
  }

  close(): void {
    this.isClosed = true;
    this.flush(BUSY_WAIT_MS);
    this.emptyJournal();
    this.disconnect();
  }

  /** SQLite empties the journal at the last close, but libsql puts that off until its statements are collected. */
  private emptyJournal(): void {
    const journal = `${this.path}-wal`;
    if (!this.exists) return;
    try {
      // A symlinked file has its journal beside the target.
      if (!statSync(`${realpathSync(this.path)}-wal`, { throwIfNoEntry: false })?.size) return;
      const result = this.use((sql) => sql.first<Checkpoint>('PRAGMA wal_checkpoint(TRUNCATE)'));
      if (result?.busy && (result.log < 0 || result.checkpointed < result.log))
        throw new Error('Another program is using the library.');
    } catch (error) {
      this.warn(`The newest changes are still in ${journal}, so a backup needs that file too. ${messageOf(error)}`);
    }
  }

  private flushSoon(): void {
    this.timer ??= setTimeout(() => this.flush(), WRITE_DELAY_MS).unref();
  }

  /** Runs the queued writes. Waiting for another process's lock would stop the daemon, so the default is to retry. */
  private flush(waitMs = 0): void {
    clearTimeout(this.timer);
    this.timer = undefined;
    const tasks = this.waiting;
    if (tasks.length === 0) return;
    this.waiting = [];
    try {
      this.use((sql) => {
        sql.connection.exec(`PRAGMA busy_timeout = ${waitMs}`);
        try {
          sql.inTransaction(() => tasks.map((task) => task(sql)));
        } finally {
          sql.connection.exec(`PRAGMA busy_timeout = ${BUSY_WAIT_MS}`);
        }
      });
    } catch (error) {
      if (error instanceof Error && failedWith(error.cause, /BUSY/) && !this.isClosed) {
        this.waiting = tasks;
        this.flushSoon();
      } else if (messageOf(error) !== this.lastWarning) {
        this.lastWarning = messageOf(error);
        this.warn(`History is not being kept. ${this.lastWarning}`);
      }
    }
  }

  private use<Result>(task: Task<Result>, mayRecover = true): Result {
    try {
      return task(this.connect());
    } catch (error) {
      if (!failedWith(error, /^SQLITE_/)) throw error;
      if (mayRecover && failedWith(error, /CORRUPT|NOTADB/)) {
        this.setAside();
        return this.use(task, false);
      }
      const fix = failedWith(error, /BUSY/) ? 'try again in a moment' : 'check its permissions and the free disk space';
      throw new SetupError(`Cannot use ${this.path} (${messageOf(error)}); ${fix}.`, { cause: error });
    }
  }

  private connect(): Sql {
    // Another process may have set the file aside.
    if (this.opened && this.opened.inode === this.inode()) return this.opened.sql;
    this.disconnect();
    const sql = new Sql(this.openFile());
    this.opened = { sql, inode: this.inode() };
    try {
      sql.connection.exec(`PRAGMA busy_timeout = ${BUSY_WAIT_MS}`);
      const version = sql.pragma('user_version');
      refuseNewerFormat(this.path, version, MIGRATIONS.length);
      sql.connection.exec('PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL; PRAGMA secure_delete = ON');
      if (version < MIGRATIONS.length) sql.inTransaction(migrate);
      return sql;
    } catch (error) {
      if (!failedWith(error, /CORRUPT|NOTADB/)) this.disconnect();
      throw error;
    }
  }

  private openFile(): Sqlite.Database {
    makePrivateFolder(dirname(this.path));
    try {
      // SQLite gives its journals the mode of this file.
      if (!this.exists) closeSync(openSync(this.path, 'a', 0o600));
      const require = createRequire(import.meta.url);
      const Connection: typeof Sqlite = require('libsql');
      return new Connection(this.path);
    } catch (error) {
      throw new SetupError(`Cannot open ${this.path} (${messageOf(error)}); check that it is a file of yours.`);
    }
  }

  private setAside(): void {
    const aside = this.opened?.inode === this.inode() && moveAside(this.path, 'damaged', ['-wal', '-shm']);
    if (aside) this.warn(`${this.path} is damaged. It is kept as ${aside}, and an empty library takes its place.`);
    this.disconnect();
  }

  private inode(): number | undefined {
    return statSync(this.path, { throwIfNoEntry: false })?.ino;
  }

  private disconnect(): void {
    this.opened?.sql.connection.close();
    this.opened = undefined;
  }
}

/** Reads the version again, since another process may have got the lock first. */
function migrate(sql: Sql): void {
  const version = sql.pragma('user_version');
  for (const [index, step] of MIGRATIONS.entries()) {
    if (index >= version) sql.connection.exec(`${step}; PRAGMA user_version = ${index + 1}`);
  }
}

function failedWith(error: unknown, code: RegExp): boolean {
  return code.test(String(Object(error).code));
}
