import { useEffect, useState } from 'preact/hooks';
import { messageOf } from '../../common/errors.ts';
import type { UndoApi } from '../../protocol/owner/undo.ts';
import { apiClient } from '../api.ts';
import { IconButton } from './icons.tsx';

interface Toast {
  text: string;
  isError: boolean;
  action?: { label: string; run(): Promise<unknown> };
}

const SHOWN_MS = { message: 4000, error: 10_000, withAction: 20_000 };
const MAX_SHOWN = 3;

const undoApi = apiClient<UndoApi>('undo');

let show: (toast: Toast) => void = () => {};

export function toast(text: string): void {
  show({ text, isError: false });
}

export function offerUndo(text: string, undo: () => Promise<unknown>): void {
  offer(text, 'Undo', undo);
}

export function offer(text: string, label: string, run: () => Promise<unknown>): void {
  show({ text, isError: false, action: { label, run } });
}

/** Runs a deletion of which the daemon keeps a copy under the given id, and offers to take it back. */
export async function deleteWithUndo(
  text: string,
  remove: (undoId: string) => Promise<unknown>,
  onChange: () => void,
): Promise<void> {
  const id = crypto.randomUUID();
  await remove(id);
  onChange();
  offerUndo(text, () => undoApi.run({ id }).then(onChange));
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
      setToasts((shown) =>
        [...shown.filter(({ text, action }) => action || text !== added.text), added].slice(-MAX_SHOWN),
      );
      setTimeout(
        () => setToasts((shown) => shown.filter((each) => each !== added)),
        SHOWN_MS[added.action ? 'withAction' : added.isError ? 'error' : 'message'],
      );
    };
  }, []);
  const dismiss = (toast: Toast) => setToasts((shown) => shown.filter((each) => each !== toast));
  const act = (used: Toast) => {
    dismiss(used);
    if (used.action) void toastOnError(used.action.run());
  };
  return (
    <div class="toasts" role="status">
      {toasts.map((each, place) => (
        <p key={place} class={each.isError ? 'toast row error' : 'toast row'}>
          <span class="grow">{each.text}</span>
          {each.action && (
            <button type="button" onClick={() => act(each)}>
              {each.action.label}
            </button>
          )}
          <IconButton icon="close" label="Dismiss" onClick={() => dismiss(each)} />
        </p>
      ))}
    </div>
  );
}
