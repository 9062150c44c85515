import type { ComponentChildren } from 'preact';
import { Icon, type IconName } from './icons.tsx';

/** A view's frame: its heading, its main actions, and why it could not load. */
export function View(props: {
  title: string;
  actions?: ComponentChildren;
  error?: string | undefined;
  children?: ComponentChildren;
}) {
  return (
    <div class="view">
      <header class="row">
        <h1 class="grow">{props.title}</h1>
        {props.actions}
      </header>
      {props.error && (
        <p class="banner error" role="alert">
          {props.error}
        </p>
      )}
      {props.children}
    </div>
  );
}

/** Says what would be here, and how to get some. */
export function EmptyState(props: { icon: IconName; title: string; children?: ComponentChildren }) {
  return (
    <div class="empty">
      <Icon name={props.icon} />
      <h2>{props.title}</h2>
      <div class="muted">{props.children}</div>
    </div>
  );
}

export function SearchField(props: { label: string; value: string; onInput(value: string): void }) {
  return (
    <input
      type="search"
      class="search"
      aria-label={props.label}
      placeholder={props.label}
      value={props.value}
      onInput={(event) => props.onInput(event.currentTarget.value)}
    />
  );
}

/** Today's times go without their date. */
export function Time({ at }: { at: string | number }) {
  const date = new Date(at);
  if (Number.isNaN(date.getTime())) return null;
  const isToday = date.toDateString() === new Date().toDateString();
  const text = isToday
    ? date.toLocaleTimeString()
    : date.toLocaleString(undefined, { dateStyle: 'medium', timeStyle: 'short' });
  return (
    <time class="muted" dateTime={date.toISOString()}>
      {text}
    </time>
  );
}
