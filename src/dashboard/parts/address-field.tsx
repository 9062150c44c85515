import { useId, useLayoutEffect, useRef, useState } from 'preact/hooks';
import { historyApi } from '../library-api.ts';
import { useLoad } from '../use-load.ts';
import { Favicon } from './favicon.tsx';
import { Icon } from './icons.tsx';

interface Props {
  tab: string;
  url: string;
  /** `tab` is the one in which the typing began. An agent may have brought another to the front since. */
  onGo(text: string, tab: string): unknown;
  onLeave(): void;
}

/** Shows `url` unless it is being edited, and completes from history and bookmarks. */
export function AddressField({ tab, url, onGo, onLeave }: Props) {
  const typedIn = useRef(tab);
  const id = useId();
  const input = useRef<HTMLInputElement>(null);
  const [typed, setTyped] = useState<string>();
  const [chosen, setChosen] = useState(-1);
  const { data } = useLoad(
    async () => (typed?.trim() ? historyApi.complete({ text: typed.slice(0, 500) }) : []),
    [typed],
  );
  if (typed === undefined) typedIn.current = tab;
  const options = typed?.trim() ? (data ?? []) : [];
  // Typing must replace the address, also where the page has moved on since the field was focused.
  useLayoutEffect(() => {
    if (typed === undefined && document.activeElement === input.current) input.current?.select();
  }, [url, typed]);

  const edit = (text: string | undefined) => {
    setTyped(text);
    setChosen(-1);
  };
  const go = (text: string) => {
    if (text.trim()) void onGo(text, typedIn.current);
    edit(undefined);
    input.current?.blur();
  };
  const onKeyDown = (event: KeyboardEvent) => {
    if (event.isComposing) return;
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    // Place -1 is the typed text itself.
    const places = options.length + 1;
    if (step) setChosen(((chosen + 1 + step + places) % places) - 1);
    else if (event.key === 'Enter') go(options[chosen]?.url ?? input.current?.value ?? '');
    else if (event.key === 'Escape') edit(undefined);
    else return;
    event.preventDefault();
  };
  return (
    <div class="address-field grow">
      <input
        ref={input}
        type="text"
        role="combobox"
        aria-label="Address"
        aria-autocomplete="list"
        aria-controls={id}
        aria-expanded={options.length > 0}
        aria-activedescendant={options[chosen] ? `${id}-${chosen}` : undefined}
        placeholder="Search or enter an address"
        autocomplete="off"
        spellcheck={false}
        value={typed ?? (url === 'about:blank' ? '' : url)}
        onInput={(event) => edit(event.currentTarget.value)}
        onFocus={(event) => event.currentTarget.select()}
        onBlur={() => {
          edit(undefined);
          onLeave();
        }}
        onKeyDown={onKeyDown}
      />
      <div id={id} class="popup" role="listbox" aria-label="Suggestions" hidden={options.length === 0}>
        {options.map((option, place) => (
          <div
            key={option.url}
            id={`${id}-${place}`}
            class="row"
            role="option"
            tabIndex={-1}
            aria-selected={place === chosen}
            onMouseDown={(event) => {
              event.preventDefault();
              go(option.url);
            }}
          >
            <Favicon url={option.url} />
            {option.title && <span class="one-line">{option.title}</span>}
            <span class="one-line muted grow">{option.url}</span>
            {option.isBookmark && <Icon name="bookmark" />}
          </div>
        ))}
      </div>
    </div>
  );
}
