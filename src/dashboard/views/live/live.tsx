import { LendLogin } from '../../parts/lend-login.tsx';
import { TakeoverBars } from './takeover-bars.tsx';
import './live.css';
import { useContext, useEffect, useMemo, useRef, useState } from 'preact/hooks';
import type { TOOLBAR_TOOLS } from '../../../protocol/owner/live-api.ts';
import type { Choices } from '../../../protocol/page/input.ts';
import { AddressField } from '../../parts/address-field.tsx';
import { BookmarkButton, BookmarksBar } from '../../parts/bookmarks-bar.tsx';
import { IconButton } from '../../parts/icons.tsx';
import { EmptyState } from '../../parts/layout.tsx';
import { toastOnError } from '../../parts/toasts.tsx';
import { useLoad } from '../../use-load.ts';
import { ApprovalCard, ApprovalsContext } from '../approvals.tsx';
import { FindBar, TabStrip } from './bars.tsx';
import { InputSender, liveApi } from './client.ts';
import { Screen } from './screen.tsx';
import { togglePictureInPicture, useFrames } from './use-frames.ts';

const POLL_MS = 400;

export function Live() {
  const { data, error, reload } = useLoad(() => liveApi.state({}), [], POLL_MS);
  const [approval] = useContext(ApprovalsContext).data ?? [];
  const canvas = useRef<HTMLCanvasElement>(null);
  const opening = useRef<Promise<string | undefined>>(Promise.resolve(undefined));
  const [isFinding, setFinding] = useState(false);
  const [choices, setChoices] = useState<Choices>();
  const tab = data?.tabs.find(({ isActive }) => isActive);
  const id = tab?.id ?? '';
  const isTaken = Boolean(tab?.takeover);
  const sender = useMemo(() => (isTaken ? new InputSender(id, setChoices) : undefined), [id, isTaken]);

  useEffect(() => setChoices(undefined), [id, tab?.page, isTaken]);
  const act = (action: Promise<unknown>) => toastOnError(action).then(reload);
  const run = (tool: (typeof TOOLBAR_TOOLS)[number], args: Record<string, string> = {}) =>
    act(liveApi.toolbar({ tool, arguments: args }));
  const inTab = (tool: 'back' | 'forward' | 'reload') => () => run(tool, { tab: id });
  const go = (url: string, target = id) => run('navigate', { url, ...(target && { tab: target }) });
  const newTab = () => {
    document.querySelector<HTMLElement>('.address-field input')?.focus();
    // What is typed at once is meant for the new tab, which is not there yet.
    const opened = run('new_tab').then(async () => (await liveApi.state({})).tabs.find(({ isActive }) => isActive)?.id);
    opening.current = opened.catch(() => undefined);
    return opened;
  };
  const zoom = (direction: 1 | 0 | -1) => () => act(liveApi.zoom({ tab: id, direction }));
  useEffect(() => {
    const url = /^#live\/open\/(.+)/.exec(location.hash)?.[1];
    if (url) history.replaceState(null, '', '#live');
    if (url) void run('new_tab', { url: decodeURIComponent(url) });
  }, []);

  return (
    <div class="live">
      <h1 class="unseen">Live view</h1>
      <TabStrip
        tabs={data?.tabs ?? []}
        onChoose={(each) => act(liveApi.choose({ tab: each.id }))}
        onClose={(each) => run('close_tab', { id: each.id })}
        onNew={newTab}
      />
      <div class="bar row toolbar">
        <IconButton icon="back" label="Back" repeats disabled={!tab?.canGo.back} onClick={inTab('back')} />
        <IconButton icon="forward" label="Forward" repeats disabled={!tab?.canGo.forward} onClick={inTab('forward')} />
        {tab?.isLoading ? (
          <IconButton key="stop" icon="close" label="Stop" onClick={() => act(liveApi.stop({ tab: id }))} />
        ) : (
          <IconButton key="reload" icon="reload" label="Reload" disabled={!tab} onClick={inTab('reload')} />
        )}
        <div class="grow">
          <AddressField
            tab={id}
            url={tab?.url ?? ''}
            onLeave={() => {
              opening.current = Promise.resolve(undefined);
            }}
            onGo={(url, typedIn) => opening.current.then((opened) => go(url, opened ?? typedIn))}
          />
        </div>
        {tab && (
          <>
            <BookmarkButton url={tab.url} title={tab.title} />
            <IconButton icon="search" label="Find in page" onClick={() => setFinding(!isFinding)} />
            <IconButton icon="minus" label="Zoom out" repeats onClick={zoom(-1)} />
            <button type="button" class="icon-button zoom" title="Back to 100%" onClick={zoom(0)}>
              {Math.round(tab.zoom * 100)}%
            </button>
            <IconButton icon="plus" label="Zoom in" repeats onClick={zoom(1)} />
            <IconButton
              icon="float"
              label="Picture in picture"
              onClick={() => toastOnError(togglePictureInPicture(canvas.current))}
            />
            {!isTaken && (
              <button type="button" onClick={() => act(liveApi.takeOver({ tab: id }))}>
                Take over
              </button>
            )}
          </>
        )}
      </div>
      {tab?.site && !tab.takeover?.askedBy && (
        <div class="bar row lending">
          <LendLogin tab={tab} />
        </div>
      )}
      <BookmarksBar onOpen={(url) => go(url)} />
      {isFinding && tab && <FindBar tab={id} page={tab.page} zoom={tab.zoom} onClose={() => setFinding(false)} />}
      {(error ?? data?.browser.problem) && (
        <p class="banner error" role="alert">
          {error ?? data?.browser.problem}
        </p>
      )}
      {tab?.isHidden && (
        <p class="banner" role="status">
          The browser's window is minimised or covered, so it draws nothing. Uncover a part of it to see the page as it
          is now.
        </p>
      )}
      <TakeoverBars
        tabs={data?.tabs ?? []}
        isRecording={Boolean(data?.isRecording)}
        onShow={(each) => act(liveApi.choose({ tab: each.id }))}
        onAnswer={(each, request, declines) =>
          act(
            Promise.resolve(sender?.sent).then(() =>
              liveApi.handBack({ tab: each.id, request: request?.id, declines }),
            ),
          )
        }
      />
      <div class="stage">
        {tab && !tab.isAsleep && (
          <Screen
            tab={tab}
            canvas={canvas}
            magnification={data?.zoomsPages ? 1 : tab.zoom}
            sender={sender}
            choices={choices}
            onChosen={() => setChoices(undefined)}
          />
        )}
        {tab?.isAsleep && (
          <EmptyState icon="live" title="This tab is not loaded">
            <button type="button" onClick={() => act(liveApi.choose({ tab: id }))}>
              Load it
            </button>
          </EmptyState>
        )}
        {data && !tab && (
          <EmptyState icon="live" title="The browser is not open yet">
            It opens at an agent's first call, or when you enter an address above.
          </EmptyState>
        )}
        {tab?.agent && <p class="agent-sign">{tab.agent} is at work</p>}
        {approval && (
          <div class="asking">
            <ApprovalCard key={approval.id} approval={approval} place={0} shownTab={id} />
          </div>
        )}
      </div>
    </div>
  );
}

/** The picture alone, for a small window of its own. */
export function FloatingView() {
  const canvas = useRef<HTMLCanvasElement>(null);
  useFrames(canvas);
  return (
    <div class="screen floating">
      <canvas ref={canvas} role="img" aria-label="Live view" />
    </div>
  );
}
