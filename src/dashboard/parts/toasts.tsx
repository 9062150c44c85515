import { useEffect, useState } from 'preact/hooks';
import { messageOf } from '../../common/errors.ts';
import type { UndoApi } from '../../protocol/owner/undo.ts';
import { apiClient } from '../api.ts';

interface Toast {
  text: string;
  isError: boolean;
  undo?(): Promise<unknown>;
}

const SHOWN_MS = { message: 4000, error: 10_000, undoable: 20_000 };
const MAX_SHOWN = 3;

const undoApi = apiClient<UndoApi>('undo');

let show: (toast: Toast) => void = () => {};

export function toast(text: string): void {
  show({ text, isError: false });
}

export function offerUndo(text: string, undo: () => Promise<unknown>): void {
  show({ text, isError: false, undo });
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
      setToasts((shown) => [...shown.filter(({ text, undo }) => undo || text !== added.text), added].slice(-MAX_SHOWN));
      setTimeout(
        () => setToasts((shown) => shown.filter((each) => each !== added)),
        SHOWN_MS[added.undo ? 'undoable' : added.isError ? 'error' : 'message'],
      );
    };
  }, []);
  const undo = (used: Toast) => {
    setToasts((shown) => shown.filter((each) => each !== used));
    if (used.undo) void toastOnError(used.undo());
  };
  return (
    <div class="toasts" role="status">
      {toasts.map((each, place) => (
        <p key={place} class={each.isError ? 'toast error' : 'toast row'}>
          <span class="grow">{each.text}</span>
          {each.undo && (
            <button type="button" onClick={() => undo(each)}>
              Undo
            </button>
          )}
        </p>
      ))}
    </div>
  );
}
