/** Searches the action log from its newest line back, a small piece at a time. */
import { createHash } from 'node:crypto';
import { type FileHandle, open } from 'node:fs/promises';
import { hasCode } from '../../common/errors.ts';
import type { ActionEntry, LogPage, LogQuery } from '../../protocol/owner/activity-api.ts';
import { logFiles } from './action-log-format.ts';
import { parseEntry } from './action-log-reader.ts';

const CHUNK_BYTES = 131_072;
const MAX_LINE_BYTES = 1_000_000;
/** The most that one request scans. Its answer then says where to go on. */
const MAX_SCANNED_BYTES = 8_000_000;
const MAX_FOUND_BYTES = 2_000_000;
const FINGERPRINT_BYTES = 64;
const LINE_FEED = 10;

interface Log {
  file: FileHandle;
  /** Identifies the file across a rename. An inode alone would not do, as the next new file may get it. */
  key: string;
  size: number;
}

export async function searchLog(path: string, query: LogQuery): Promise<LogPage> {
  const logs: Log[] = [];
  try {
    // From new to old, the way that files move, so a rotation meanwhile hides none.
    for (const name of logFiles(path).reverse()) await addLog(logs, name);
    return await search(logs, query);
  } finally {
    await Promise.all(logs.map(({ file }) => file.close()));
  }
}

async function addLog(logs: Log[], path: string): Promise<void> {
  const file = await open(path).catch((error) => (hasCode(error, 'ENOENT') ? undefined : Promise.reject(error)));
  if (!file) return;
  const log = { file, key: '', size: 0 };
  logs.push(log);
  const { ino, size } = await file.stat();
  const { buffer } = await file.read(Buffer.alloc(FINGERPRINT_BYTES), 0, FINGERPRINT_BYTES, 0);
  const key = createHash('sha256').update(`${ino}`).update(buffer).digest('hex').slice(0, 12);
  if (!logs.some((other) => other.key === key)) Object.assign(log, { key, size });
}

async function search(logs: Log[], query: LogQuery): Promise<LogPage> {
  const page: LogPage = { entries: [] };
  const [startKey, startOffset] = query.before?.split(':') ?? [];
  const first = startKey === undefined ? 0 : logs.findIndex(({ key }) => key === startKey);
  const find = matcherFor(query);
  let scanned = 0;
  let found = 0;
  for (const log of first < 0 ? [] : logs.slice(first)) {
    const end = log.key === startKey ? Math.min(Number(startOffset), log.size) : log.size;
    for await (const lines of linesBefore(log.file, end)) {
      for (const { offset, text } of lines) {
        const id = `${log.key}:${offset}`;
        page.head ??= id;
        if (id === query.after) return page;
        const entry = find(text);
        if (entry) page.entries.push({ ...entry, id });
        scanned += text.length;
        found += entry ? text.length : 0;
        if (page.entries.length >= query.limit || scanned > MAX_SCANNED_BYTES || found > MAX_FOUND_BYTES)
          return { ...page, next: id };
      }
    }
  }
  return page;
}

/** Tests a line's raw text first, so that most lines are never parsed. */
function matcherFor({ text, tool, errors }: LogQuery): (line: string) => ActionEntry | undefined {
  const words = text.toLowerCase().split(/\s+/).filter(Boolean);
  const asWritten = words.map((word) => JSON.stringify(word).slice(1, -1));
  return (line) => {
    if (tool && !line.includes(tool)) return undefined;
    const folded = words.length > 0 ? line.toLowerCase() : '';
    if (!asWritten.every((word) => folded.includes(word))) return undefined;
    const [entry] = parseEntry(line);
    if (!entry) return undefined;
    const shown = words.length > 0 ? textsIn(entry).join('\n').toLowerCase() : '';
    return words.every((word) => shown.includes(word)) &&
      (!tool || entry.tool === tool) &&
      (!errors || entry.outcome !== 'ok')
      ? entry
      : undefined;
  };
}

/** What the dashboard shows of an entry: its values, without the names that they are stored under. */
function textsIn({
  tool,
  client,
  tab,
  url,
  result,
  outcome,
  evidence,
  pageAnswer,
  claim,
  decision,
  arguments: args,
}: ActionEntry): string[] {
  const valuesIn = (value: unknown): string[] =>
    typeof value === 'object' && value !== null ? Object.values(value).flatMap(valuesIn) : [String(value ?? '')];
  return valuesIn([tool, client, tab, url, result, outcome, evidence, pageAnswer, claim, decision, args]);
}

/** Each chunk's whole lines, the last first. */
async function* linesBefore(file: FileHandle, end: number): AsyncGenerator<{ offset: number; text: string }[]> {
  let rest = Buffer.alloc(0);
  for (let position = end; position > 0; ) {
    const length = Math.min(CHUNK_BYTES, position);
    position -= length;
    const { buffer } = await file.read(Buffer.alloc(length), 0, length, position);
    rest = Buffer.concat([buffer, rest.subarray(0, MAX_LINE_BYTES)]);
    const lines = [];
    while (rest.length > 0) {
      const start = rest.lastIndexOf(LINE_FEED) + 1;
      if (start === 0 && position > 0) break;
      if (start < rest.length) lines.push({ offset: position + start, text: rest.toString('utf8', start) });
      rest = rest.subarray(0, Math.max(start - 1, 0));
    }
    yield lines;
  }
}
