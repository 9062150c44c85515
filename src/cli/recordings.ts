/** `recordings list` and `recordings export`. Neither needs the daemon. */
import { UsageError } from '../common/errors.ts';
import { collapse, plural } from '../common/text.ts';
import { resolvePaths } from '../store/disk/paths.ts';
import { Recordings, readRecording } from '../store/outputs/recordings.ts';
import { expandHome } from '../system/home.ts';
import { complain, print, printJson } from './terminal.ts';

export function list(options: { json?: boolean }): void {
  const store = new Recordings(resolvePaths().recordings);
  const recordings = store.list().map((each) => ({ ...each, path: store.pathOf(each.id) }));
  if (options.json) printJson(recordings);
  else if (recordings.length === 0) print('There are no recordings.');
  else
    for (const { path, name, steps, problem } of recordings)
      print(`${path}  ${problem ?? `${plural(steps, 'step')}  ${collapse(name)}`}`);
}

export async function exportTest(file: string, options: { format: string }): Promise<void> {
  const { FORMATS, writeTest } = await import('../tools/recorder/export/write-test.ts');
  const { writeScript } = await import('../tools/recorder/export/script.ts');
  const name = options.format.trim().toLowerCase();
  const format = FORMATS.get(name);
  if (!format && name !== 'script')
    throw new UsageError(`--format takes ${[...FORMATS.keys()].join(' or ')} for a test, or script.`);
  const recording = readRecording(expandHome(file));
  const { code, problems } = format ? writeTest(recording, format) : writeScript(recording);
  print(code);
  for (const problem of problems) complain(problem);
}
