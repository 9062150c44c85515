import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { UsageError } from '../common/errors.ts';
import { clip } from '../common/text.ts';
import type { ActionEntry } from '../protocol/owner/activity-api.ts';
import { resolvePaths } from '../store/disk/paths.ts';
import { ActionLogReader } from '../store/log/action-log-reader.ts';
import { print, printJson } from './terminal.ts';

const FOLLOW_INTERVAL_MS = 100;
const UNIT_MS: Record<string, number | undefined> = { s: 1000, m: 60_000, h: 3_600_000, d: 86_400_000, w: 604_800_000 };

interface Options {
  follow?: boolean;
  tool?: string;
  errors?: boolean;
  since?: string;
  grep?: string;
  json?: boolean;
}

export async function logs(options: Options): Promise<void> {
  const isWanted = filterFor(options);
  const reader = new ActionLogReader(resolvePaths().actionLog);
  for (;;) {
    for (const entry of reader.readNew()) {
      if (!isWanted(entry)) continue;
      if (options.json) printJson(entry, 0);
      else print(format(entry));
      if (process.stdout.writableNeedDrain) await once(process.stdout, 'drain');
    }
    if (!options.follow) return;
    await sleep(FOLLOW_INTERVAL_MS);
  }
}

function filterFor({ tool, errors, since, grep }: Options): (entry: ActionEntry) => boolean {
  const start = since === undefined ? 0 : parseTime(since);
  const matches = grep === undefined ? undefined : matcherFor(grep);
  return (entry) =>
    (tool === undefined || entry.tool === tool) &&
    (!errors || entry.outcome !== 'ok') &&
    Date.parse(entry.time) >= start &&
    (matches?.(JSON.stringify(entry)) ?? true);
}

function parseTime(text: string): number {
  const [, amount, unit = ''] = /^(\d+(?:\.\d+)?) ?([smhdw])$/.exec(text) ?? [];
  if (amount) return Date.now() - Number(amount) * (UNIT_MS[unit] ?? 0);
  // Only the form that can't be misread. A date alone means its midnight here, not in UTC.
  const time = /^\d{4}-\d\d-\d\d/.test(text) ? Date.parse(text.length === 10 ? `${text}T00:00` : text) : Number.NaN;
  // Date.parse would roll the 31st of February over into March.
  if (Number.isNaN(time) || new Date(text.slice(0, 10)).getUTCDate() !== Number(text.slice(8, 10)))
    throw new UsageError(`--since takes 30s, 10m, 2h, 7d, 2030-01-31 or 2030-01-31T13:45, not "${text}".`);
  return time;
}

function matcherFor(pattern: string): (line: string) => boolean {
  const asText = (line: string) => line.toLowerCase().includes(pattern.toLowerCase());
  try {
    const expression = new RegExp(pattern, 'i');
    return (line) => asText(line) || expression.test(line);
  } catch {
    return asText;
  }
}

function format(entry: ActionEntry): string {
  const { time, client, tab = '-', url, tool, arguments: args, outcome, durationMs, result } = entry;
  const localTime = new Date(time).toLocaleString('sv-SE');
  const place = url ? ` @ ${clip(url, 100)}` : '';
  const line = `${localTime} ${client} ${tab} ${tool} ${clip(JSON.stringify(args ?? {}), 200)}${place} -> ${outcome}, ${durationMs} ms: ${result}`;
  return line.replace(/[\n\t]/g, ' ');
}
