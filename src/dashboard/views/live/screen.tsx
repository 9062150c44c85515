import type { RefObject } from 'preact';
import { useEffect, useRef, useState } from 'preact/hooks';
import type { LiveTab } from '../../../protocol/owner/live-api.ts';
import type { Choices, Modifier } from '../../../protocol/page/input.ts';
import { toast, toastOnError } from '../../parts/toasts.tsx';
import { type InputSender, liveApi } from './client.ts';
import { useFrames } from './use-frames.ts';

const LINE_PX = 40;
const MODIFIERS: Modifier[] = ['ctrl', 'shift', 'alt', 'meta'];

const modifiersOf = (event: MouseEvent | KeyboardEvent) => MODIFIERS.filter((name) => event[`${name}Key`]);

interface Props {
  tab: LiveTab;
  canvas: RefObject<HTMLCanvasElement | null>;
  magnification: number;
  /** Given while the tab is taken over. */
  sender: InputSender | undefined;
  choices: Choices | undefined;
  onChosen(): void;
}

/** The picture of the page. During a take-over it passes the owner's input on. */
export function Screen({ tab, canvas, magnification, sender, choices, onChosen }: Props) {
  const shown = useFrames(canvas);
  const keys = useRef<HTMLTextAreaElement>(null);
  const isCurrent = shown?.tab === tab.id;
  // An agent's request must not take the keys from a field that the owner is typing in.
  useEffect(() => {
    if (!document.activeElement?.matches('input')) keys.current?.focus();
  }, [sender, tab.dialog === null]);

  const placeOf = ({ clientX, clientY }: MouseEvent) => {
    const { left = 0, top = 0, width = 1, height = 1 } = canvas.current?.getBoundingClientRect() ?? {};
    const within = (fraction: number) => Math.min(Math.max(fraction, 0), 1);
    return { x: within((clientX - left) / width), y: within((clientY - top) / height) };
  };
  const pointer = (type: 'down' | 'up' | 'move') => (event: PointerEvent) => {
    if (!sender && type === 'down') toast('This is a picture of the page. Press "Take over" to click and type there.');
    if (!sender || !isCurrent || event.button > 0) return;
    if (type === 'down') canvas.current?.setPointerCapture(event.pointerId);
    sender.send({ type, ...placeOf(event), modifiers: modifiersOf(event) });
  };
  const onWheel = (event: WheelEvent) => {
    if (!sender) return;
    event.preventDefault();
    const unit = event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : LINE_PX;
    sender.send({ type: 'wheel', ...placeOf(event), dx: event.deltaX * unit, dy: event.deltaY * unit });
  };
  const keepKeys = (event: MouseEvent) => {
    if (sender) event.preventDefault();
    keys.current?.focus();
  };
  return (
    <div class={sender ? 'screen taken' : 'screen'}>
      <canvas
        ref={canvas}
        role="img"
        aria-label={`Live view of ${tab.title || tab.url}${shown?.highlight ? `, ${shown.highlight} highlighted` : ''}`}
        style={{
          visibility: isCurrent ? 'visible' : 'hidden',
          maxWidth: `${magnification * 100}%`,
          maxHeight: `${magnification * 100}%`,
          width: magnification > 1 ? `${magnification * 100}%` : undefined,
        }}
        onPointerDown={pointer('down')}
        onPointerUp={pointer('up')}
        onPointerMove={pointer('move')}
        onMouseDown={keepKeys}
        onWheel={onWheel}
      />
      {sender && <KeyCatcher field={keys} sender={sender} />}
      {tab.dialog && <PageDialog key={tab.dialog.text} tab={tab} />}
      {sender && choices && (
        <ChoiceList
          choices={choices}
          onDone={(index) => {
            if (index !== undefined) sender.send({ type: 'choose', index });
            onChosen();
            keys.current?.focus();
          }}
        />
      )}
    </div>
  );
}

/** A hidden field, since only a field gets pastes, dead keys and input methods. */
function KeyCatcher({ field, sender }: { field: RefObject<HTMLTextAreaElement | null>; sender: InputSender }) {
  const onKeyDown = (event: KeyboardEvent) => {
    const { key, isComposing } = event;
    if (key === 'Escape' && event.shiftKey) return document.getElementById('hand-back')?.focus();
    const isCharacter = [...key].length === 1;
    // AltGr, and Option on a Mac, only choose the character.
    const isShortcut = (event.ctrlKey && !event.altKey) || event.metaKey;
    if (isComposing || /^(Dead|Process|Unidentified|Shift|Control|Alt|Meta)$/.test(key) || (isShortcut && key === 'v'))
      return;
    event.preventDefault();
    sender.send({ type: 'key', key, modifiers: isCharacter && !isShortcut ? [] : modifiersOf(event) });
  };
  const sendText = (event: Event) => {
    const text = field.current?.value;
    if (!field.current || !text || (event as InputEvent).isComposing) return;
    field.current.value = '';
    sender.send({ type: 'paste', text });
  };
  return (
    <textarea
      ref={field}
      class="key-catcher"
      aria-label="Keys for the page. Shift+Escape leaves."
      autocomplete="off"
      autocapitalize="off"
      spellcheck={false}
      onKeyDown={onKeyDown}
      onInput={sendText}
      onCompositionEnd={sendText}
    />
  );
}

function PageDialog({ tab }: { tab: LiveTab }) {
  const [text, setText] = useState<string>();
  const form = useRef<HTMLFormElement>(null);
  // As in the page itself, its question takes the keys. Outside a take-over they may be in use elsewhere.
  useEffect(() => {
    const field =
      tab.takeover || !document.activeElement?.matches('input') ? form.current?.querySelector('input') : null;
    field?.focus();
    field?.select();
  }, []);
  const { type = '', text: message } = tab.dialog ?? {};
  const answer = (accepts: boolean) => toastOnError(liveApi.answerDialog({ tab: tab.id, accepts, text }));
  return (
    <form
      class="card column over"
      ref={form}
      onKeyDown={({ key }) => key === 'Escape' && answer(false)}
      aria-label="The page's dialog"
      onSubmit={(event) => {
        event.preventDefault();
        void answer(true);
      }}
    >
      <h2>The page says</h2>
      <p class="claims">{message}</p>
      {(type === 'prompt' || type === 'dialog') && (
        <input
          aria-label="Your answer"
          defaultValue={tab.dialog?.defaultText ?? ''}
          autocomplete="off"
          onInput={(event) => setText(event.currentTarget.value)}
        />
      )}
      <div class="row">
        <span class="grow" />
        {type !== 'alert' && (
          <button type="button" onClick={() => answer(false)}>
            Cancel
          </button>
        )}
        <button type="submit" class="primary">
          OK
        </button>
      </div>
    </form>
  );
}

function ChoiceList({ choices, onDone }: { choices: Choices; onDone(index?: number): void }) {
  const list = useRef<HTMLSelectElement>(null);
  useEffect(() => {
    if (list.current) list.current.selectedIndex = choices.chosen;
    list.current?.focus();
  }, [choices]);
  return (
    <form
      class="card column over"
      aria-label="The page's list"
      onSubmit={(event) => {
        event.preventDefault();
        onDone(Math.max(list.current?.selectedIndex ?? 0, 0));
      }}
    >
      <select ref={list} size={Math.min(Math.max(choices.options.length, 2), 10)} aria-label="Options">
        {choices.options.map(({ label, isDisabled }, index) => (
          <option key={index} disabled={isDisabled}>
            {label}
          </option>
        ))}
      </select>
      <div class="row">
        <span class="grow" />
        <button type="button" onClick={() => onDone()}>
          Cancel
        </button>
        <button type="submit" class="primary">
          Choose
        </button>
      </div>
    </form>
  );
}
