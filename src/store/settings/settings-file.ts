/** The settings file's text. It remembers what it has read, so that an accident to the file is not taken for a reset. */
import { existsSync, lstatSync, statSync } from 'node:fs';
import { dirname } from 'node:path';
import { messageOf, SetupError } from '../../common/errors.ts';
import { readText, refuseNewerFormat, writePrivateFile } from '../disk/files.ts';
import { holdsNoValue, parseJsonc, placeOf, repeatedKey } from './jsonc.ts';
import { describeProblem, SETTINGS_VERSION, type Settings, settingsSchema } from './settings-schema.ts';

const NO_SETTINGS = `{\n  "version": ${SETTINGS_VERSION}\n}\n`;
/** Some editors save by renaming the old file away. One that is gone for longer than this was deleted. */
export const REPLACE_GRACE_MS = 3000;

export class SettingsFile {
  private firstStamp: string | undefined;
  private last: { stamp: string; settings: Settings } | undefined;

  constructor(readonly path: string) {}

  /** Read again when the file changes. Throws while it is broken or emptied. */
  settings(): Settings {
    const stamp = this.stamp();
    if (this.last?.stamp === stamp) return this.last.settings;
    const text = this.textUnlessBeingReplaced();
    if (text === undefined && this.last) return this.last.settings;
    const result = settingsSchema.safeParse(this.parse(text ?? NO_SETTINGS));
    if (!result.success) {
      const problem = describeProblem(result.error);
      throw new SetupError(`In the settings file ${this.path}, ${problem}; correct or remove it.`);
    }
    this.last = { stamp, settings: result.data };
    return result.data;
  }

  /** What was read last, whatever has become of the file since. */
  get lastSettings(): Settings | undefined {
    return this.last?.settings;
  }

  /** Whether the file vanished so recently that an editor may still put it back. */
  get isBeingReplaced(): boolean {
    const hadFile = this.last !== undefined && this.last.stamp !== '';
    return hadFile && !existsSync(this.path) && Math.abs(Date.now() - lastChangeAround(this.path)) < REPLACE_GRACE_MS;
  }

  /** The text that a change starts from. */
  text(): string {
    const text = this.textUnlessBeingReplaced();
    if (text !== undefined) return text;
    throw new SetupError(`The settings file ${this.path} has just gone, and may come back; try again in a moment.`);
  }

  write(text: string): void {
    writePrivateFile(this.path, text);
  }

  parse(text: string): unknown {
    let document: unknown;
    try {
      document = parseJsonc(text);
    } catch (error) {
      const cause = `is not valid JSON (${messageOf(error)})`;
      throw new SetupError(`The settings file ${this.path} ${cause}; correct or delete it.`);
    }
    const repeated = repeatedKey(text);
    if (repeated) {
      const place = placeOf(text, repeated.offset);
      throw new SetupError(`The settings file ${this.path} has "${repeated.value}" twice (${place}); merge the two.`);
    }
    refuseNewerFormat(this.path, Object(document).version, SETTINGS_VERSION);
    return document;
  }

  private textUnlessBeingReplaced(): string | undefined {
    const text = readText(this.path);
    const stamp = this.stamp();
    this.firstStamp ??= stamp;
    if (text !== undefined && !holdsNoValue(text)) return text;
    // A file that was empty from the start means the defaults. One emptied later may have held rules.
    if (stamp === this.firstStamp && text !== undefined) return text.trim() ? `${text}\n${NO_SETTINGS}` : NO_SETTINGS;
    if (text !== undefined) throw this.lossError('has become empty');
    if (lstatSync(this.path, { throwIfNoEntry: false })?.isSymbolicLink() && this.last?.stamp)
      throw this.lossError('links to a file that is gone');
    // It may have come back since it was read.
    return stamp !== '' || this.isBeingReplaced ? undefined : NO_SETTINGS;
  }

  private lossError(cause: string): SetupError {
    const fix = 'put its text back, or write {} in it or delete it to have the defaults';
    return new SetupError(`The settings file ${this.path} ${cause}, which would lift its rules; ${fix}.`);
  }

  /** Changes whenever the file does. Empty if the file is missing or out of reach; reading it then says why. */
  private stamp(): string {
    const stat = existsSync(this.path) ? statSync(this.path, { throwIfNoEntry: false }) : undefined;
    return stat ? `${stat.ino}:${stat.mtimeMs}:${stat.size}` : '';
  }
}

/** A file can't have gone later than its folder last changed. */
function lastChangeAround(path: string): number {
  const folder = dirname(path);
  return statSync(folder, { throwIfNoEntry: false })?.mtimeMs ?? lastChangeAround(folder);
}
