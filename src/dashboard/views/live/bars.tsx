import { useEffect, useRef, useState } from 'preact/hooks';
import type { LiveTab } from '../../../protocol/owner/live-api.ts';
import { Favicon } from '../../parts/favicon.tsx';
import { IconButton } from '../../parts/icons.tsx';
import { toastOnError } from '../../parts/toasts.tsx';
import { liveApi } from './client.ts';

const labelOf = ({ title, url }: LiveTab) => title || (url === 'about:blank' ? 'New tab' : url);

export function TabStrip(props: {
  tabs: LiveTab[];
  onChoose(tab: LiveTab): void;
  onClose(tab: LiveTab): void;
  onNew(): void;
}) {
  const strip = useRef<HTMLElement>(null);
  const active = props.tabs.find(({ isActive }) => isActive)?.id;
  useEffect(
    () => strip.current?.querySelector('.active')?.scrollIntoView({ block: 'nearest', inline: 'nearest' }),
    [active, props.tabs.length],
  );
  return (
    <nav ref={strip} class="tab-strip" aria-label="Tabs">
      {props.tabs.map((tab) => (
        <div
          key={tab.id}
          class={`tab${tab.isActive ? ' active' : ''}${tab.agent ? ' attended' : ''}${tab.takeover ? ' taken' : ''}`}
        >
          <button
            type="button"
            class="face"
            title={labelOf(tab)}
            aria-current={tab.isActive}
            onClick={() => props.onChoose(tab)}
            onAuxClick={(event) => event.button === 1 && props.onClose(tab)}
          >
            {tab.isLoading ? <span class="spinner" role="img" aria-label="Loading" /> : <Favicon url={tab.url} />}
            {tab.isMocked && (
              <span class="badge bad" title="An agent answers some of this page's requests in the server's place">
                mocked
              </span>
            )}
            {tab.profile && (
              <span class="badge profile one-line" title={`In the profile ${tab.profile}`}>
                {tab.profile}
              </span>
            )}
            <span class="one-line">{labelOf(tab)}</span>
          </button>
          <IconButton icon="close" label={`Close ${labelOf(tab)}`} onClick={() => props.onClose(tab)} />
        </div>
      ))}
      <IconButton icon="plus" label="New tab" onClick={props.onNew} />
    </nav>
  );
}

export function FindBar({ tab, page, zoom, onClose }: { tab: string; page: string; zoom: number; onClose(): void }) {
  const field = useRef<HTMLInputElement>(null);
  const [found, setFound] = useState<{ count: number; index: number }>();
  const find = async (index: number) => {
    const query = field.current?.value ?? '';
    const result = await toastOnError(liveApi.find({ tab, query, index }));
    if (field.current?.value === query) setFound(query ? result : undefined);
  };
  const step = (by: number) => find(found ? found.index + by : 0);
  useEffect(() => field.current?.focus(), []);
  useEffect(() => setFound(undefined), [tab, page]);
  // A zoom moves the match.
  useEffect(() => {
    if (found) void step(0);
  }, [zoom]);
  const onKeyDown = ({ key, shiftKey }: KeyboardEvent) => {
    if (key === 'Enter') void step(shiftKey ? -1 : 1);
    if (key === 'Escape') onClose();
  };
  return (
    <search class="bar row">
      <input
        ref={field}
        class="search"
        aria-label="Find in page"
        placeholder="Find in page"
        onInput={() => find(0)}
        onKeyDown={onKeyDown}
      />
      <IconButton icon="up" label="Previous match" repeats onClick={() => step(-1)} />
      <IconButton icon="down" label="Next match" repeats onClick={() => step(1)} />
      <output class="muted grow">
        {found && (found.count > 0 ? `${found.index + 1} of ${found.count}` : 'No matches')}
      </output>
      <IconButton icon="close" label="Close find" onClick={onClose} />
    </search>
  );
}
