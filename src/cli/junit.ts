import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { create } from 'xmlbuilder2';
import { UsageError } from '../common/errors.ts';
import { printable } from '../common/text.ts';
import type { ReplayState } from '../protocol/owner/recording.ts';

export interface TestResult {
  file: string;
  name: string;
  seconds: number;
  gaps: string[];
  limits?: string[];
  /** Why it could not run. */
  error?: string;
  failure?: Pick<ReplayState, 'message' | 'evidence'>;
}

/** Empties the file at once: a bad path is found before the run, and an earlier report never passes for this one. */
export function openReport(path: string, recordings: string[]): { write(results: TestResult[]): void } {
  if (/\.json$/i.test(path) || recordings.some((each) => resolve(each) === resolve(path)))
    throw new UsageError(`--junit would overwrite ${path}. Give it the report's name, such as report.xml.`);
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, '');
  return { write: (results) => writeFileSync(path, `${toXml(results)}\n`) };
}

/** The library takes what looks like an entity to be one already. */
const plain = (text = '') => printable(text).replaceAll('&', '&amp;');

function toXml(results: TestResult[]): string {
  const totals = {
    name: 'mcp-browser replay',
    tests: results.length,
    failures: results.filter(({ failure }) => failure).length,
    errors: results.filter(({ error }) => error).length,
    time: results.reduce((sum, { seconds }) => sum + seconds, 0).toFixed(3),
  };
  const suite = create({ encoding: 'UTF-8', invalidCharReplacement: '\ufffd' })
    .ele('testsuites', totals)
    .ele('testsuite', totals);
  for (const { file, name, seconds, gaps, limits = [], error, failure } of results) {
    const test = suite.ele('testcase', { name: plain(name), classname: plain(file), time: seconds.toFixed(3) });
    if (error) test.ele('error', { message: plain(error) }).txt(plain(error));
    if (failure) test.ele('failure', { message: plain(failure.message) }).txt(plain(failure.message));
    const { screenshot, console, problems = [] } = failure?.evidence ?? {};
    // Jenkins and GitLab show a file that is named this way.
    const output = [screenshot && `[[ATTACHMENT|${screenshot}]]`, console && `console: ${console}`].filter(Boolean);
    const notes = [
      ...problems,
      ...limits.map((limit) => `Not emulated: ${limit}`),
      ...gaps.map((gap) => `Not in this recording: ${gap}.`),
    ];
    if (output.length > 0) test.ele('system-out').txt(plain(output.join('\n')));
    if (notes.length > 0) test.ele('system-err').txt(plain(notes.join('\n')));
  }
  return suite.end({ prettyPrint: true });
}
