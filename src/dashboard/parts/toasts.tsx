import { useEffect, useState } from 'preact/hooks';
import { messageOf } from '../../common/errors.ts';

interface Toast {
  text: string;
  isError: boolean;
}

const SHOWN_MS = { message: 4000, error: 10_000 };
const MAX_SHOWN = 3;

let show: (toast: Toast) => void = () => {};

export function toast(text: string): void {
  show({ text, isError: false });
}

/** Awaits an action of the owner's. A failure is shown as a toast, and the result is then undefined. */
export async function toastOnError<Result>(action: Promise<Result>): Promise<Result | undefined> {
  try {
    return await action;
  } catch (error) {
    show({ text: messageOf(error), isError: true });
    return undefined;
  }
}

export function Toasts() {
  const [toasts, setToasts] = useState<Toast[]>([]);
  useEffect(() => {
    show = (added) => {
      setToasts((shown) => [...shown.filter(({ text }) => text !== added.text), added].slice(-MAX_SHOWN));
      setTimeout(
        () => setToasts((shown) => shown.filter((each) => each !== added)),
        SHOWN_MS[added.isError ? 'error' : 'message'],
      );
    };
  }, []);
  return (
    <div class="toasts" role="status">
      {toasts.map(({ text, isError }) => (
        <p key={text} class={isError ? 'toast error' : 'toast'}>
          {text}
        </p>
      ))}
    </div>
  );
}
