import { clip, printable } from '../../../common/text.ts';
import { describeArguments, type Recording } from '../../../protocol/owner/recording.ts';

export function Steps({ recording: { steps, gaps } }: { recording: Recording }) {
  const hasTabs = steps.some(({ tab }) => tab > 1);
  return (
    <>
      {steps.length > 0 && (
        <ol class="steps">
          {steps.map((step, index) => (
            <li key={index}>
              <div class="row">
                <strong>{step.tool}</strong>
                <code class="grow">{printable(clip(describeArguments(step.arguments), 500))}</code>
                {hasTabs && <span class="badge">tab {step.tab}</span>}
                <span class="muted">{step.by}</span>
              </div>
            </li>
          ))}
        </ol>
      )}
      {gaps.map((gap) => (
        <p key={gap} class="claims">
          Not recorded: {gap}.
        </p>
      ))}
    </>
  );
}
