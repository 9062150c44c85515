import { z } from 'zod';
import { plural } from '../../common/text.ts';
import { defineBrowserTool, text } from '../tool.ts';

const record = defineBrowserTool({
  name: 'record',
  description: 'Record your own calls as a test. wait_for steps are its assertions. stop gives the file.',
  result:
    '`recording`, or for `stop` the path on the first line, then what the file holds and what it lacks. See [Recorder](recorder.md#recordings-as-tests).',
  effect: 'acts',
  isUnrecorded: true,
  input: { action: z.enum(['start', 'stop']), name: z.string().trim().min(1).max(200).optional() },
  async run({ recorder, scope }, { action, name }) {
    if (action === 'start') {
      recorder.startFor(scope.agent, name ?? 'Recording');
      return text('recording');
    }
    const { path, recording, failedCalls } = recorder.stopFor(scope.agent, name);
    const { steps, gaps } = recording;
    const assertions = steps.filter(({ tool }) => tool === 'wait_for').length;
    const lines = [
      path,
      `${plural(steps.length, 'step')}, with ${plural(assertions, 'assertion')}.`,
      ...(failedCalls > 0 ? [`Left out: ${plural(failedCalls, 'call')} that failed.`] : []),
      ...gaps.map((gap) => `Not in this recording: ${gap}.`),
    ];
    return text(lines.join('\n'));
  },
});

export const recordingTools = [record];
