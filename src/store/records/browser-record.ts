/** What the daemon has started for its browser, so that the next start can clear up after a `kill -9`. */
import { randomUUID } from 'node:crypto';
import { rmSync } from 'node:fs';
import { z } from 'zod';
import { bootId, type ProcessIdentity } from '../../system/process-table.ts';
import { setAsideDamaged } from '../disk/damaged-files.ts';
import { readStore, writePrivateFile } from '../disk/files.ts';

const FORMAT_VERSION = 1;

const identity = z.object({ pid: z.int().min(2), started: z.string() });
const format = z.object({
  boot: z.string(),
  processes: z.array(identity),
  mark: z.uuid().optional(),
  /** The address holds no login. Without `driver`, the driver runs elsewhere. */
  session: z.object({ url: z.url(), id: z.string(), driver: identity.optional() }).optional(),
});

export type LaunchRecord = z.infer<typeof format>;

export function readBrowserRecord(path: string): LaunchRecord | undefined {
  const record = readStore(path, FORMAT_VERSION);
  if (!record) return undefined;
  const started = format.safeParse(record).data;
  if (!started) setAsideDamaged(path, 'If a browser of an earlier run is still open, end it yourself.');
  return started;
}

/** Records the processes and the WebDriver session of one browser launch. */
export class BrowserRecord {
  /** Goes into the driver's environment, so that even an orphaned process can be traced to this launch. */
  readonly mark = randomUUID();
  private readonly processTrees = new Map<object, ProcessIdentity[]>();
  private session: LaunchRecord['session'];
  private written = '';
  private isRemoved = false;

  constructor(private readonly path: string) {}

  noteProcessTree(child: object, family: ProcessIdentity[]): void {
    this.processTrees.set(child, family);
    this.write();
  }

  noteSession(session: LaunchRecord['session']): void {
    this.session = session;
    this.write();
  }

  remove(): void {
    this.isRemoved = true;
    rmSync(this.path, { force: true });
  }

  private write(): void {
    const processes = [...this.processTrees.values()].flat().map(({ pid, started }) => ({ pid, started }));
    const { mark, session } = this;
    const text = `${JSON.stringify({ version: FORMAT_VERSION, boot: bootId(), processes, mark, session })}\n`;
    if (this.isRemoved || text === this.written) return;
    try {
      writePrivateFile(this.path, text);
      this.written = text;
    } catch {
      // A full disk must not stop the browser. The next note tries again.
    }
  }
}
