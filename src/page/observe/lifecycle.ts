/** Whether this document is loading, staying or going. WebDriver itself tells none of it. */

import { opensInBrowser, parseUrl, withoutFragment } from '../../common/address.ts';
import { FRAME_LOAD_MS, START_TURNS } from '../../common/times.ts';
import type { DocumentStatus } from '../../protocol/page/watch.ts';
import { requestRealFrame, setOwnTimeout } from '../clock.ts';
import { allRoots, isElement, linkIn } from '../dom/tree.ts';
import { runsBeforePage } from '../injection.ts';
import { opensWindow } from '../input/script-pointer/gesture-needs.ts';
import { afterHandlers, now, onWindow, wrapMethod } from '../natives.ts';
import { isLargePage } from '../outline/cache.ts';
import { expectWork, outlastedWork, type Work } from './activity.ts';
import { daemonHandlesLinks } from './driver-presence.ts';
import { noteUnfollowed } from './hand-offs.ts';
import { reportEvent } from './outbox.ts';

const MAX_POST_TARGETS = 20;

export const documentId = Math.random().toString(36).slice(2) + Date.now().toString(36);

let leaving = false;
let loads = 0;
const wakers = new Set<() => void>();
let expectedLoad: Work | undefined;
let expectedAddress: string | undefined;
let leftFor: string | undefined;
const counts = { abandonedLoads: 0, traversals: 0, returns: 0, popups: 0, possiblePopups: 0 };
let hasLookedForRedirect = false;

export function isLeaving(): boolean {
  return leaving;
}

/** The driver may never answer a command that the document's end cuts off, so a wait within one ends with that. */
export function untilLeaving(wait: Promise<unknown>): Promise<void> {
  return new Promise((resolve, reject) => {
    wakers.add(resolve);
    wait.then(() => resolve(), reject).finally(() => wakers.delete(resolve));
  });
}

export function noteLoadAbandoned(): void {
  if (leaving) counts.abandonedLoads++;
  leaving = false;
}

export function stopLoading(): void {
  window.stop();
  if (document.hidden) noteLoadAbandoned();
}

const timingOfLoad = () => performance.getEntriesByType('navigation')[0] as PerformanceNavigationTiming | undefined;

export function progress(): DocumentStatus['progress'] {
  if (document.readyState === 'complete' || document.contentType === 'application/pdf') return 'loaded';
  return document.readyState === 'loading' ? 'arriving' : 'parsed';
}

/** A page's deferred scripts may be what draws it. */
export function whatIsArriving(): string | undefined {
  if (leaving && window !== top) return 'another page in a frame';
  const isDrawn =
    progress() === 'loaded' || (progress() === 'parsed' && timingOfLoad()?.domContentLoadedEventStart !== 0);
  return isDrawn ? outlastedWork() : 'its document';
}

export function status(): DocumentStatus {
  const timing = timingOfLoad();
  return {
    isLarge: isLargePage(),
    mayHideWork: !runsBeforePage && document.scripts.length > 0,
    progress: progress(),
    contentType: document.contentType,
    ageMs: now() - (timing?.responseStart ?? 0),
    scrollY: Math.round(scrollY),
    documentUrl: document.URL,
    loadedFrom: timing?.name ?? location.href,
    userAgent: navigator.userAgent,
    wasRedirected: Number(timing?.redirectCount) > 0,
    hasFrames: window.length > 0 || allRoots().length > 1,
    postsTo: postTargets(),
    ...counts,
    failure: failureText() || undefined,
    leftFor,
  };
}

function postTargets(): string[] {
  const posters = [...document.querySelectorAll('form[method="post" i], [formmethod="post" i]')].slice(
    0,
    MAX_POST_TARGETS,
  );
  const actionOf = (poster: Element) =>
    poster.getAttribute('formaction') ?? poster.closest('form')?.getAttribute('action');
  const targets = posters.map((poster) => parseUrl(actionOf(poster) || document.URL, document.baseURI)?.href ?? '');
  return [...new Set(targets.map((target) => target.slice(0, 2000)))];
}

/**
 * For a new document: expects the load that follows a refresh with no delay, or a script that set `location` while the
 * document was parsed, which ends that with no load event. Says whether there is such a sign.
 */
export function expectRedirect(): boolean {
  if (document.readyState !== 'complete' || document.contentType !== 'text/html' || counts.abandonedLoads > 0)
    return false;
  const refresh = document.head?.querySelector('meta[http-equiv=refresh i]:not(noscript *)')?.getAttribute('content');
  const refreshes = /^\s*0+(\.\d*)?\s*[;,]\s*(url\s*=\s*)?['"]?(https?:|[^:#]+([/?]|$))/i.test(refresh ?? '');
  const hasSign = refreshes || timingOfLoad()?.loadEventStart === 0;
  if (hasSign && !hasLookedForRedirect) expectLoad();
  hasLookedForRedirect = true;
  return hasSign;
}

/** Safari has an error page of its own. WebKitGTK writes the error, and nothing else, into `about:blank`. */
function failureText(): string | undefined {
  const { body } = document;
  const isBareText = location.href === 'about:blank' && body?.childElementCount === 0;
  return isBareText || location.protocol === 'safari-resource:' ? body?.innerText.trim().slice(0, 300) : undefined;
}

export function trackLifecycle(): void {
  onWindow(['beforeunload'], (event) => {
    if (!event.isTrusted) return;
    leaving = true;
    leftFor = expectedAddress;
    expectedAddress = undefined;
    expectedLoad?.end();
    // WebKit draws nothing while a new top document is on its way, so drawing means that none is coming. A frame has no such sign.
    const load = ++loads;
    if (window === top) requestRealFrame(() => requestRealFrame(noteLoadAbandoned));
    else setOwnTimeout(() => load === loads && noteLoadAbandoned(), FRAME_LOAD_MS);
  });
  onWindow(['beforeunload', 'pagehide'], ({ isTrusted }) => {
    for (const wake of isTrusted ? wakers : []) wake();
  });
  onWindow(['pagehide'], () => {
    leaving = false;
  });
  onWindow<PageTransitionEvent>(['pageshow'], ({ persisted }) => {
    if (persisted) counts.returns++;
  });
  onWindow(['popstate'], () => {
    counts.traversals++;
    expectedLoad?.end();
  });
  onWindow<MouseEvent>(['click'], (event) => {
    const link = linkIn(event);
    if (link || event.composedPath().some((node) => isElement(node) && node.matches('form[target],[formtarget]')))
      counts.possiblePopups++;
    if (link) afterHandlers(event, () => event.defaultPrevented || followLink(link, event));
  });
  onWindow<SubmitEvent>(['submit'], (event) =>
    afterHandlers(event, () => {
      const attribute = (name: string) =>
        event.submitter?.getAttribute(`form${name}`) ?? (event.target as Element).getAttribute(name);
      if (!event.defaultPrevented && attribute('method') !== 'dialog') expectLoad(attribute('target'));
    }),
  );
  wrapMethod(HTMLFormElement.prototype, 'submit', (proceed, args, form) => {
    expectLoad(form.getAttribute('target'));
    return proceed(...args);
  });
  for (const move of ['back', 'forward', 'go'] as const) {
    wrapMethod(History.prototype, move, (proceed, args) => {
      expectLoad();
      return proceed(...args);
    });
  }
  // A link outside the document sends no event to the window.
  for (const [owner, name] of [
    [HTMLElement.prototype, 'click'],
    [EventTarget.prototype, 'dispatchEvent'],
  ] as const) {
    wrapMethod(owner as HTMLElement, name, (proceed, args, link) => {
      if (link instanceof HTMLAnchorElement && !link.isConnected && opensWindow(link.target)) counts.popups++;
      return proceed(...args);
    });
  }
  wrapMethod(window, 'open', (proceed, args) => {
    const popup = proceed(...args);
    counts.possiblePopups++;
    if (popup && (!args[1] || args[1] === '_blank')) counts.popups++;
    return popup;
  });
}

function followLink(link: HTMLAnchorElement, event: Event): void {
  const url = parseUrl(link.href);
  if (!url || url.protocol === 'javascript:') return;
  if (!opensInBrowser(url)) {
    if (!daemonHandlesLinks()) return;
    event.preventDefault();
    reportEvent({ type: 'external-link', url: url.href.slice(0, 2000) });
  } else if (link.target || !link.href.includes('#') || withoutFragment(link.href) !== withoutFragment(location.href)) {
    expectLoad(link.target, url.href.slice(0, 2000));
  }
}

function expectLoad(target?: string | null, address?: string): void {
  if (target !== undefined && opensWindow(target)) {
    counts.popups++;
    return;
  }
  if (target && !target.startsWith('_')) noteUnfollowed('a form or a link was sent to a frame');
  expectedLoad?.end();
  expectedAddress = address;
  expectedLoad = expectWork('a navigation', START_TURNS);
}

export function isNewestInHistory(): boolean {
  const [load] = performance.getEntriesByType('navigation') as PerformanceNavigationTiming[];
  return load?.type === 'navigate' && counts.traversals + counts.returns === 0;
}
