import type { ComponentChildren } from 'preact';
import { useState } from 'preact/hooks';
import { printable } from '../../../common/text.ts';

/** A line that opens. Its details are rendered only then. */
export function ExpandableRow({ summary, children }: { summary: ComponentChildren; children: ComponentChildren }) {
  const [isOpen, setOpen] = useState(false);
  return (
    <li>
      <details onToggle={(event) => setOpen(event.currentTarget.open)}>
        <summary class="row">{summary}</summary>
        {isOpen && <dl>{children}</dl>}
      </details>
    </li>
  );
}

export function Detail(props: {
  title: string;
  text: string | Record<string, string> | undefined;
  isFromPage?: boolean;
}) {
  const { title, text = '', isFromPage } = props;
  const lines =
    typeof text === 'string'
      ? text
      : Object.entries(text)
          .map((pair) => pair.join(': '))
          .join('\n');
  if (!lines) return null;
  return (
    <>
      <dt class="muted">
        {title}
        {isFromPage && <small> (may be untrue)</small>}
      </dt>
      <dd class={isFromPage ? 'claims' : undefined}>
        <pre>{printable(lines)}</pre>
      </dd>
    </>
  );
}
