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
  const format = FORMATS.get(options.format.trim().toLowerCase());
  if (!format) throw new UsageError(`--format takes ${[...FORMATS.keys()].join(' or ')}.`);
  const { code, problems } = writeTest(readRecording(expandHome(file)), format);
  print(code);
  for (const problem of problems) complain(problem);
}
