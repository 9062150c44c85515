/** Recordings on disk: one JSON file each. */
import { randomBytes } from 'node:crypto';
import { existsSync, readdirSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { messageOf, SetupError } from '../../common/errors.ts';
import { clip } from '../../common/text.ts';
import {
  MAX_RECORDING_BYTES,
  MAX_STEPS,
  mapPlaceholders,
  RECORDING_VERSION,
  type Recording,
  type RecordingSummary,
} from '../../protocol/owner/recording.ts';
import { readText, refuseNewerFormat, writePrivateFile } from '../disk/files.ts';
import { parseJsonc, placeOf, repeatedKey } from '../settings/jsonc.ts';

/** Indentation, comments and UTF-16 make a file larger than what it holds. */
const MAX_FILE_BYTES = MAX_RECORDING_BYTES * 10;
const MAX_LISTED = 500;

const placeholder = z.strictObject({
  $secret: z.string().regex(/^[A-Z][A-Z\d_]{0,63}$/),
  hint: z.string().optional(),
  json: z.boolean().optional(),
});

function hasValidPlaceholders(args: unknown): boolean {
  let areValid = true;
  mapPlaceholders(args, (each) => {
    areValid &&= placeholder.safeParse(each).success;
  });
  return areValid;
}

const step = z.strictObject(
  {
    tool: z.string('must be the name of a tool'),
    arguments: z
      .record(z.string(), z.unknown(), 'must be an object')
      .refine(hasValidPlaceholders, 'holds a placeholder that is not written as {"$secret": "NAME_IN_CAPITALS"}')
      .default({}),
    tab: z.int('must be a whole number').min(1, 'must be 1 or more').default(1),
    popup: z.boolean('must be true or false').optional(),
    by: z.string('must be text').optional(),
    saw: z
      .object(
        {
          address: z.string().optional(),
          sent: z
            .array(z.object({ method: z.string(), path: z.string(), fields: z.record(z.string(), z.string()) }))
            .optional(),
        },
        'must be as it was recorded, or removed',
      )
      .optional(),
  },
  'must be an object with a tool',
);

const schema = z.strictObject(
  {
    version: z.literal(RECORDING_VERSION, `must be the number ${RECORDING_VERSION}`),
    name: z.string('must be text').max(200, 'is over 200 characters long').default('Recording'),
    createdAt: z.string('must be text').optional(),
    steps: z.array(step, 'must be a list').min(1, 'is empty').max(MAX_STEPS, `takes ${MAX_STEPS} at most`),
    gaps: z.array(z.string('must be text'), 'must be a list').default([]),
  },
  'must be one JSON object with "version" and "steps"',
);

export function parseRecording(document: unknown, source: string): Recording {
  refuseNewerFormat(source, Object(document).version, RECORDING_VERSION);
  const { data, error } = schema.safeParse(document);
  if (data && Buffer.byteLength(JSON.stringify(data)) > MAX_RECORDING_BYTES) throw tooLarge(source);
  if (data) return data;
  const [issue] = error.issues;
  const [first, index, ...rest] = issue?.path ?? [];
  const isInStep = first === 'steps' && typeof index === 'number';
  const key = (isInStep ? rest : (issue?.path ?? [])).join('.');
  const problem =
    issue?.code === 'unrecognized_keys'
      ? `"${clip(String(issue.keys[0]), 40)}" is unknown`
      : `${key ? `"${key}"` : 'it'} ${issue?.message}`;
  throw new SetupError(`In ${source}, ${isInStep ? `step ${index + 1}: ` : ''}${problem}; correct it.`);
}

function tooLarge(source: string): SetupError {
  return new SetupError(`${source} holds over ${MAX_RECORDING_BYTES / 1000} KB; split it into several recordings.`);
}

export function readRecording(path: string): Recording {
  if ((statSync(path, { throwIfNoEntry: false })?.size ?? 0) > MAX_FILE_BYTES) throw tooLarge(path);
  const text = readText(path);
  if (text === undefined) throw new SetupError(`There is no file ${path}; the dashboard's Recorder lists recordings.`);
  let document: unknown;
  try {
    document = parseJsonc(text);
  } catch (error) {
    throw new SetupError(`${path} is not valid JSON (${messageOf(error)}); correct it.`);
  }
  const repeated = repeatedKey(text);
  if (repeated) {
    const place = placeOf(text, repeated.offset);
    throw new SetupError(`${path} has "${clip(repeated.value, 40)}" twice (${place}); remove one.`);
  }
  return parseRecording(document, path);
}

export class Recordings {
  constructor(private readonly folder: string) {}

  /** Ids sort by time. */
  newId(): string {
    return `${new Date().toISOString().slice(0, 19).replaceAll(':', '')}-${randomBytes(2).toString('hex')}`;
  }

  /** Newest first. A damaged file is listed too, so that it can be deleted. */
  list(): RecordingSummary[] {
    const names = existsSync(this.folder) ? readdirSync(this.folder) : [];
    const ids = names.flatMap((name) => /^(.+)\.json$/.exec(name)?.[1] ?? []);
    return ids
      .sort()
      .reverse()
      .slice(0, MAX_LISTED)
      .map((id) => {
        try {
          const { name, createdAt, steps } = this.read(id);
          return { id, name, createdAt, steps: steps.length };
        } catch (error) {
          return { id, name: id, steps: 0, problem: messageOf(error) };
        }
      });
  }

  read(id: string): Recording {
    return readRecording(this.pathOf(id));
  }

  write(id: string, recording: Recording): void {
    writePrivateFile(this.pathOf(id), `${JSON.stringify(recording, null, 2)}\n`);
  }

  /** Gives the function that puts it back. */
  delete(id: string): () => void {
    const path = this.pathOf(id);
    const text = (statSync(path, { throwIfNoEntry: false })?.size ?? 0) > MAX_FILE_BYTES ? undefined : readText(path);
    rmSync(path, { force: true });
    return () => {
      if (text === undefined) throw new SetupError('That file was too large to keep for undoing.');
      writePrivateFile(path, text);
    };
  }

  pathOf(id: string): string {
    if (/[/\0]/.test(id)) throw new SetupError('That is no id of a recording; take one from the list.');
    return join(this.folder, `${id}.json`);
  }
}
