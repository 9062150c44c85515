/** Reads a LevelDB folder from its files. The libraries for it are native, and would lock the folder and write to it. */

import { readFileSync } from 'node:fs';
import { uncompress } from 'snappyjs';
import { filesIn } from './browser-store.ts';

const LOG_BLOCK_BYTES = 32_768;
const LOG_HEADER_BYTES = 7;
const FOOTER_BYTES = 48;
const MAX_BLOCK_BYTES = 64_000_000;
const RECORD = { whole: 1, first: 2, last: 4 };

/** With no value, the key was deleted. */
interface Entry {
  key: Buffer;
  sequence: bigint;
  value: Buffer | undefined;
}

class Cursor {
  constructor(
    private readonly bytes: Buffer,
    public at = 0,
  ) {}

  varint(): number {
    for (let value = 0, scale = 1; ; scale *= 128) {
      const byte = this.bytes.readUInt8(this.at++);
      value += (byte & 127) * scale;
      if (byte < 128) return value;
    }
  }

  take(length = this.varint()): Buffer {
    this.at += length;
    if (this.at > this.bytes.length) throw new RangeError('a record is cut off');
    return this.bytes.subarray(this.at - length, this.at);
  }
}

/** The newest value of each wanted key. */
export function readLevelDb(folder: string, isWanted: (key: Buffer) => boolean): [key: Buffer, value: Buffer][] {
  const newest = new Map<string, Entry>();
  for (const file of filesIn(folder)) {
    const entriesIn = file.endsWith('.log') ? logEntries : /\.(ldb|sst)$/.test(file) ? tableEntries : undefined;
    for (const entry of entriesIn?.(readFileSync(file)) ?? []) {
      if (!isWanted(entry.key)) continue;
      const id = entry.key.toString('latin1');
      if (entry.sequence >= (newest.get(id)?.sequence ?? 0n)) newest.set(id, entry);
    }
  }
  return [...newest.values()].flatMap(({ key, value }) => (value ? [[key, value] as [Buffer, Buffer]] : []));
}

function* logEntries(log: Buffer): Generator<Entry> {
  let parts: Buffer[] = [];
  for (let at = 0; at + LOG_HEADER_BYTES <= log.length; ) {
    const room = LOG_BLOCK_BYTES - (at % LOG_BLOCK_BYTES);
    if (room < LOG_HEADER_BYTES) {
      at += room;
      continue;
    }
    const [end, type] = [at + LOG_HEADER_BYTES + log.readUInt16LE(at + 4), log[at + 6]];
    // The browser is still writing this one.
    if (end > log.length) return;
    if (type === RECORD.whole || type === RECORD.first) parts = [];
    parts.push(log.subarray(at + LOG_HEADER_BYTES, end));
    if (type === RECORD.whole || type === RECORD.last) yield* batchEntries(Buffer.concat(parts));
    at = end;
  }
}

function* batchEntries(batch: Buffer): Generator<Entry> {
  const cursor = new Cursor(batch, 12);
  for (let index = 0; index < batch.readUInt32LE(8); index++) {
    const [isPut] = cursor.take(1);
    const sequence = batch.readBigUInt64LE(0) + BigInt(index);
    yield { key: cursor.take(), sequence, value: isPut ? cursor.take() : undefined };
  }
}

function* tableEntries(table: Buffer): Generator<Entry> {
  const blockAt = (handle: Cursor) => {
    const [start, size] = [handle.varint(), handle.varint()];
    const stored = table.subarray(start, start + size);
    return table[start + size] ? Buffer.from(uncompress(stored, MAX_BLOCK_BYTES)) : stored;
  };
  const footer = new Cursor(table, table.length - FOOTER_BYTES);
  // The first handle is that of the filters.
  footer.varint();
  footer.varint();
  for (const [, handle] of blockPairs(blockAt(footer))) {
    for (const [key, value] of blockPairs(blockAt(new Cursor(handle)))) {
      const tag = key.readBigUInt64LE(key.length - 8);
      yield { key: key.subarray(0, -8), sequence: tag >> 8n, value: tag & 255n ? value : undefined };
    }
  }
}

function* blockPairs(block: Buffer): Generator<[Buffer, Buffer]> {
  const end = block.length - 4 * (block.readUInt32LE(block.length - 4) + 1);
  const cursor = new Cursor(block);
  for (let key = Buffer.alloc(0); cursor.at < end; ) {
    const [shared, own, size] = [cursor.varint(), cursor.varint(), cursor.varint()];
    key = Buffer.concat([key.subarray(0, shared), cursor.take(own)]);
    yield [key, cursor.take(size)];
  }
}
