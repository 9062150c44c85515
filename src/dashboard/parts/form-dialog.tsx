import type { ComponentChildren } from 'preact';
import { useEffect, useRef, useState } from 'preact/hooks';
import { messageOf } from '../../common/errors.ts';

/** A modal question, open for as long as it is rendered. If its action fails it stays, with what was typed. */
export function FormDialog(props: {
  title: string;
  action: string;
  onSubmit(fields: FormData): Promise<unknown>;
  onClose(): void;
  children: ComponentChildren;
}) {
  const dialog = useRef<HTMLDialogElement>(null);
  const [error, setError] = useState<string>();
  const [isBusy, setBusy] = useState(false);
  useEffect(() => dialog.current?.showModal(), []);
  const close = () => dialog.current?.close();
  const submit = (form: HTMLFormElement) => {
    setBusy(true);
    props
      .onSubmit(new FormData(form))
      .then(close, (thrown) => setError(messageOf(thrown)))
      .finally(() => setBusy(false));
  };
  return (
    <dialog ref={dialog} aria-label={props.title} onClose={props.onClose} style={{ width: '440px' }}>
      <form
        class="column"
        onSubmit={(event) => {
          event.preventDefault();
          submit(event.currentTarget);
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
          <button type="button" onClick={close}>
            Cancel
          </button>
          <button type="submit" class="primary" disabled={isBusy}>
            {props.action}
          </button>
        </div>
      </form>
    </dialog>
  );
}
