/** The settings file's text. A copy of the last good one is kept, so that an accident to the file is not taken for a reset. */

import { existsSync, lstatSync, statSync } from 'node:fs';
import { isDeepStrictEqual } from 'node:util';
import { messageOf, SetupError } from '../../common/errors.ts';
import { moveAside } from '../disk/damaged-files.ts';
import { readText, refuseNewerFormat, writePrivateFile } from '../disk/files.ts';
import type { Paths } from '../disk/paths.ts';
import { holdsNoValue, parseJsonc, placeOf, repeatedKey } from './jsonc.ts';
import {
  DEFAULT_SETTINGS,
  describeProblem,
  SETTINGS_VERSION,
  type Settings,
  settingsSchema,
} from './settings-schema.ts';

const NO_SETTINGS = `{\n  "version": ${SETTINGS_VERSION}\n}\n`;
const RESET = 'run "mcp-browser config reset" to have the defaults';

export class SettingsFile {
  readonly path: string;
  private readonly copyPath: string;
  private last: { stamp: string; text: string; settings: Settings; loss: string | undefined } | undefined;

  constructor(paths: Pick<Paths, 'settings' | 'lastGoodSettings'>) {
    this.path = paths.settings;
    this.copyPath = paths.lastGoodSettings;
  }

  /** Read again when the file changes. Throws while it is broken. */
  settings(): Settings {
    const stamp = this.stamp();
    if (this.last?.stamp === stamp) return this.last.settings;
    const { text, loss } = this.read();
    const result = settingsSchema.safeParse(this.parse(text));
    if (!result.success) {
      const problem = describeProblem(result.error);
      throw new SetupError(`In the settings file ${this.path}, ${problem}; correct or remove that.`);
    }
    this.last = { stamp, text, settings: result.data, loss };
    if (!loss && stamp) this.keepCopy(text);
    return result.data;
  }

  /** What was read last, whatever has become of the file since. */
  get lastSettings(): Settings | undefined {
    return this.last?.settings;
  }

  /** Why the last reading gave the copy's settings, and the fix. */
  get loss(): string | undefined {
    return this.last?.loss;
  }

  /** The text that a change starts from. A lost file is not written over, since its owner may be putting it back. */
  text(): string {
    const { text, loss } = this.read();
    if (loss) throw new SetupError(`Nothing was changed. ${loss}`);
    return text;
  }

  write(text: string): void {
    writePrivateFile(this.path, text);
    this.keepCopy(text);
  }

  /** Goes back to the defaults. Gives the path at which the earlier settings remain. */
  reset(): string | undefined {
    const holder = [this.path, this.copyPath].find((path) => !holdsNoValue(readText(path) ?? ''));
    const aside = holder && moveAside(holder, 'before-reset');
    this.write(NO_SETTINGS);
    return aside;
  }

  parse(text: string): unknown {
    let document: unknown;
    try {
      document = parseJsonc(text);
    } catch (error) {
      const cause = `is not valid JSON (${messageOf(error)})`;
      throw new SetupError(`The settings file ${this.path} ${cause}; correct it, or ${RESET}.`);
    }
    const repeated = repeatedKey(text);
    if (repeated) {
      const place = placeOf(text, repeated.offset);
      throw new SetupError(`The settings file ${this.path} has "${repeated.value}" twice (${place}); merge the two.`);
    }
    refuseNewerFormat(this.path, Object(document).version, SETTINGS_VERSION);
    return document;
  }

  private read(): { text: string; loss?: string } {
    const text = readText(this.path);
    if (text !== undefined && !holdsNoValue(text)) return { text };
    const isDangling = text === undefined && lstatSync(this.path, { throwIfNoEntry: false })?.isSymbolicLink();
    const cause = isDangling ? 'links to a file that is gone' : text === undefined ? 'is missing' : 'is empty';
    const problem = `The settings file ${this.path} ${cause}`;
    // The copy is only missing beside a daemon that had no room for it.
    const kept = readText(this.copyPath) ?? this.last?.text;
    if (kept !== undefined && !this.holdsDefaults(kept))
      return {
        text: kept,
        loss: `${problem}, so its last good rules still hold; put it back from ${this.copyPath}, or ${RESET}.`,
      };
    if (isDangling) throw new SetupError(`${problem}, and its rules are not known; put it back, or ${RESET}.`);
    return { text: text?.trim() ? `${text}\n${NO_SETTINGS}` : NO_SETTINGS };
  }

  /** Throws for a copy that is damaged, as the rules are then not known. */
  private holdsDefaults(copy: string): boolean {
    try {
      return isDeepStrictEqual(settingsSchema.parse(parseJsonc(copy)), DEFAULT_SETTINGS);
    } catch {
      throw new SetupError(
        `The settings file ${this.path} is empty or gone, and its copy ${this.copyPath} is damaged; put it back, or ${RESET}.`,
      );
    }
  }

  private keepCopy(text: string): void {
    try {
      if (readText(this.copyPath) !== text) writePrivateFile(this.copyPath, text);
    } catch {
      // A full disk must not stop the settings from being read.
    }
  }

  /** Changes whenever the file does. Empty if the file is missing or out of reach; reading it then says why. */
  private stamp(): string {
    const stat = existsSync(this.path) ? statSync(this.path, { throwIfNoEntry: false }) : undefined;
    return stat ? `${stat.ino}:${stat.mtimeMs}:${stat.size}` : '';
  }
}
