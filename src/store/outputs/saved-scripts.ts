/** The scripts that the owner has agreed to keep: one JSON file each. */

import { existsSync, readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { messageOf, SetupError, ToolError } from '../../common/errors.ts';
import { clip } from '../../common/text.ts';
import type { SavedScript } from '../../protocol/owner/settings-api.ts';
import { readStore, writePrivateFile } from '../disk/files.ts';

const FORMAT_VERSION = 1;
const MAX_SCRIPTS = 200;
export const SCRIPT_NAME = /^[a-z\d][a-z\d_-]{0,59}$/;

const stored = z.object({ description: z.string(), sites: z.array(z.string()).min(1), script: z.string() });

export class SavedScripts {
  constructor(private readonly folder: string) {}

  /** One that can't be read is listed with its problem, so that it can be removed. */
  all(): SavedScript[] {
    return this.names().map((name) => {
      try {
        return this.named(name);
      } catch (error) {
        return { name, description: messageOf(error), sites: [], script: '' };
      }
    });
  }

  has(name: string): boolean {
    return this.names().includes(name.trim().toLowerCase());
  }

  named(given: string): SavedScript {
    const name = given.trim().toLowerCase();
    const known = this.names();
    if (!known.includes(name))
      throw new ToolError(
        'not_found',
        `No script is saved as "${clip(given, 60)}". ${known.length > 0 ? `There are ${clip(known.join(', '), 1000)}.` : 'There are none.'}`,
      );
    const { data } = stored.safeParse(readStore(this.pathOf(name), FORMAT_VERSION));
    if (!data) throw new SetupError(`The script ${name} is damaged; remove it, or save it again.`);
    return { name, ...data };
  }

  refuseIfFull(name: string): void {
    if (!this.has(name) && this.names().length >= MAX_SCRIPTS)
      throw new ToolError(
        'invalid_argument',
        `${MAX_SCRIPTS} scripts are saved, which is the most. Ask your user to remove some.`,
      );
  }

  save({ name, ...content }: SavedScript): void {
    readStore(this.pathOf(name), FORMAT_VERSION);
    writePrivateFile(this.pathOf(name), `${JSON.stringify({ version: FORMAT_VERSION, ...content }, null, 2)}\n`);
  }

  /** False if there was none. */
  remove(name: string): boolean {
    if (!this.has(name)) return false;
    rmSync(this.pathOf(name.trim().toLowerCase()));
    return true;
  }

  private names(): string[] {
    const files = existsSync(this.folder) ? readdirSync(this.folder) : [];
    return files
      .flatMap((file) => /^(.+)\.json$/.exec(file)?.[1] ?? [])
      .filter((name) => SCRIPT_NAME.test(name))
      .sort();
  }

  private pathOf(name: string): string {
    return join(this.folder, `${name}.json`);
  }
}
