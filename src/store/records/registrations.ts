/** Which config files were patched, so that a new token reaches them all and `unregister` leaves no trace. */
import { z } from 'zod';
import { setAsideDamaged } from '../disk/damaged-files.ts';
import { readStore, writePrivateFile } from '../disk/files.ts';

const FORMAT_VERSION = 1;

const registration = z.object({
  client: z.string(),
  path: z.string(),
  /** The table of servers was not there before. */
  madeTable: z.boolean(),
  /** The white space in the empty JSON object that the entry went into. */
  blank: z.string().optional(),
});

export type Registration = z.infer<typeof registration>;

export class Registrations {
  constructor(private readonly file: string) {}

  all(): Registration[] {
    const record = readStore(this.file, FORMAT_VERSION);
    if (!record) return [];
    const entries = z.array(registration).safeParse(record.registrations).data;
    if (!entries) setAsideDamaged(this.file, 'Register your clients again, so that a new token reaches them.');
    return entries ?? [];
  }

  at(path: string): Registration | undefined {
    return this.all().find((each) => each.path === path);
  }

  /** Undefined forgets the file. */
  set(path: string, entry: Registration | undefined): void {
    const registrations = [...this.all().filter((each) => each.path !== path), ...(entry ? [entry] : [])];
    writePrivateFile(this.file, `${JSON.stringify({ version: FORMAT_VERSION, registrations }, null, 2)}\n`);
  }
}
