import { useEffect, useRef, useState } from 'preact/hooks';
import type { LiveState } from '../protocol/owner/live-api.ts';
import { Icon } from './parts/icons.tsx';
import { Toasts, toast } from './parts/toasts.tsx';
import { useLoad } from './use-load.ts';
import { ApprovalsContext, usePendingApprovals } from './views/approvals.tsx';
import { VIEWS } from './views/index.ts';
import { liveApi } from './views/live/client.ts';

const TAKEOVER_POLL_MS = 1500;
const THEMES = ['system', 'light', 'dark'];

/** `#history/anything` shows the view `history`. */
function useViewName(): string {
  const read = () => location.hash.slice(1).split('/', 1)[0] ?? '';
  const [name, setName] = useState(read);
  useEffect(() => addEventListener('hashchange', () => setName(read())), []);
  return name;
}

function ThemeButton() {
  const [theme, setTheme] = useState(localStorage.getItem('theme') ?? 'system');
  document.documentElement.dataset.theme = theme;
  const cycleTheme = () => {
    const next = THEMES[(THEMES.indexOf(theme) + 1) % THEMES.length] ?? 'system';
    localStorage.setItem('theme', next);
    setTheme(next);
  };
  return (
    <button type="button" onClick={cycleTheme}>
      <Icon name="theme" />
      <span class="label">Theme: {theme}</span>
    </button>
  );
}

export function Shell() {
  const name = useViewName();
  const current = VIEWS.find((view) => view.name === name) ?? VIEWS[0];
  const approvals = usePendingApprovals();
  const waiting = approvals.data?.length ?? 0;
  const state = useLoad(() => liveApi.state({}), [], TAKEOVER_POLL_MS, { whileHidden: true });
  useDownloadSigns(state.data?.downloads);
  const counts: Record<string, number> = {
    approvals: waiting,
    live: state.data?.tabs.flatMap(({ takeover }) => takeover?.requests ?? []).length ?? 0,
  };
  const total = waiting + (counts.live ?? 0);
  document.title = `${total > 0 ? `(${total}) ` : ''}${current.title} - mcp-browser`;
  return (
    <div class="shell">
      <nav class="sidebar" aria-label="Views">
        <div class="brand row">
          <span class="label">mcp-browser</span>
        </div>
        {VIEWS.map((view) => (
          <a key={view.name} class="row" href={`#${view.name}`} aria-current={view === current ? 'page' : undefined}>
            <Icon name={view.icon} />
            <span class="label grow">{view.title}</span>
            {Boolean(counts[view.name]) && <span class="badge">{counts[view.name]}</span>}
          </a>
        ))}
        {/* Here it moves nothing that the owner may be about to click. */}
        {state.data?.isRecording && (
          <a class="row recording-sign" href="#recorder">
            <Icon name="record" />
            <span class="label grow">Recording your steps and your agents'</span>
          </a>
        )}
        <ThemeButton />
      </nav>
      <div class="beside">
        <main>
          <ApprovalsContext.Provider value={approvals}>
            <current.Content />
          </ApprovalsContext.Provider>
        </main>
        <Toasts />
      </div>
    </div>
  );
}

/** Says in any view that a download has begun or ended. */
function useDownloadSigns(downloads: LiveState['downloads'] | undefined): void {
  const known = useRef<Map<string, string>>(undefined);
  useEffect(() => {
    if (!downloads) return;
    for (const { id, name, state, detail } of known.current ? downloads : []) {
      if (known.current?.get(id) === state || state === 'cancelled') continue;
      toast(
        { running: `Downloading ${name}…`, done: `Saved ${detail}`, failed: `${name} was not saved. ${detail}` }[state],
      );
    }
    known.current = new Map(downloads.map(({ id, state }) => [id, state]));
  }, [downloads]);
}
