import type { ComponentChildren } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { messageOf } from '../../common/errors.ts';

/** A modal form. It stays open, with what was typed, while `onSubmit` fails. */
export function FormDialog(props: {
  title: string;
  action: string;
  onSubmit(fields: FormData): Promise<unknown>;
  onClose(): void;
  children?: ComponentChildren;
}) {
  const dialog = useRef<HTMLDialogElement>(null);
  const [error, setError] = useState<string>();
  const [isBusy, setBusy] = useState(false);
  useLayoutEffect(() => dialog.current?.showModal(), []);
  const submit = async (form: HTMLFormElement) => {
    setBusy(true);
    await props.onSubmit(new FormData(form)).then(
      () => dialog.current?.close(),
      (thrown) => setError(messageOf(thrown)),
    );
    setBusy(false);
  };
  return (
    <dialog ref={dialog} class="form-dialog" aria-label={props.title} onClose={props.onClose}>
      <form
        class="column"
        onSubmit={(event) => {
          event.preventDefault();
          if (!isBusy) void submit(event.currentTarget);
        }}
      >
        <h2>{props.title}</h2>
        {props.children}
        {error && (
          <p class="banner error" role="alert">
            {error}
          </p>
        )}
        <div class="row">
          <span class="grow" />
          <button type="button" onClick={() => dialog.current?.close()}>
            Cancel
          </button>
          <button type="submit" class="primary">
            {props.action}
          </button>
        </div>
      </form>
    </dialog>
  );
}
