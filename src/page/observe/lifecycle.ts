/** Whether this document is loading, staying or going. WebDriver itself tells none of it. */

import { opensInBrowser, parseUrl, withoutFragment } from '../../common/address.ts';
import type { DocumentStatus } from '../../protocol/page/api.ts';
import { requestRealFrame } from '../clock.ts';
import { linkIn } from '../dom/tree.ts';
import { runsBeforePage } from '../injection.ts';
import { gestureNeeds } from '../input/script-pointer/gesture-needs.ts';
import { afterHandlers, now, onWindow, wrapMethod } from '../natives.ts';
import { isLargePage } from '../outline/cache.ts';
import { expectWork, pendingWork, unawaitedWork, type Work } from './activity.ts';
import { daemonHandlesLinks } from './driver-presence.ts';
import { reportEvent } from './outbox.ts';
import { isAnimating, isLoadingFrame, restylings } from './rendering.ts';

/** How long a followed link or a submitted form may take to show as a load. */
const LOAD_START_MS = 500;
const MAX_POST_TARGETS = 20;

export const documentId = Math.random().toString(36).slice(2) + Date.now().toString(36);

let leaving = false;
let expectedLoad: Work | undefined;
let expectedAddress: string | undefined;
let leftFor: string | undefined;
const counts = { abandonedLoads: 0, traversals: 0, returns: 0, popups: 0 };

export function isLeaving(): boolean {
  return leaving;
}

export function noteLoadAbandoned(): void {
  if (leaving) counts.abandonedLoads++;
  leaving = false;
}

export function status(): DocumentStatus {
  const failure = failureText();
  const [timing] = performance.getEntriesByType('navigation') as PerformanceNavigationTiming[];
  return {
    isLarge: isLargePage(),
    mayHideWork: !runsBeforePage && document.scripts.length > 0,
    readyState: document.readyState,
    contentType: document.contentType,
    pending: [
      ...(isAnimating() ? ['an animation'] : []),
      ...(isLoadingFrame() ? ['a frame'] : []),
      ...(isAboutToRedirect(timing) || isAboutToRefresh(timing) ? ['a navigation'] : []),
      ...pendingWork().slice(0, 20),
    ],
    ...unawaitedWork(),
    restyled: restylings(),
    scrollY: Math.round(scrollY),
    documentUrl: document.URL,
    loadedFrom: timing?.name ?? location.href,
    userAgent: navigator.userAgent,
    wasRedirected: Number(timing?.redirectCount) > 0,
    postsTo: postTargets(),
    ...counts,
    gestureNeeds: gestureNeeds(),
    ...(failure ? { failure } : {}),
    ...(leftFor ? { leftFor } : {}),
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

/** A script that sets `location` while its document is parsed ends that with no load event, a moment before the next load. */
function isAboutToRedirect(timing: PerformanceNavigationTiming | undefined): boolean {
  if (!timing || timing.loadEventStart > 0 || document.readyState !== 'complete') return false;
  return document.contentType === 'text/html' && now() - timing.domComplete < LOAD_START_MS;
}

/** A refresh with no delay is a redirect, which starts a moment after the load event. */
function isAboutToRefresh(timing: PerformanceNavigationTiming | undefined): boolean {
  if (!timing || now() - timing.loadEventStart > LOAD_START_MS || counts.abandonedLoads > 0) return false;
  const refresh = document.head?.querySelector('meta[http-equiv=refresh i]:not(noscript *)');
  return /^\s*0+(\.\d*)?\s*[;,]\s*(url\s*=\s*)?['"]?(https?:|[^:#]+([/?]|$))/i.test(
    refresh?.getAttribute('content') ?? '',
  );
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
    // WebKit draws no frames while a new document is on its way, so a frame means that none is coming.
    requestRealFrame(() => requestRealFrame(noteLoadAbandoned));
  });
  onWindow(['pagehide'], () => {
    leaving = false;
  });
  onWindow<PageTransitionEvent>(['pageshow'], ({ persisted }) => {
    if (persisted) counts.returns++;
    // A load handler's redirect starts from a timer, which on a busy machine may run after the daemon's looks.
    expectWork('a navigation', 0);
  });
  onWindow(['popstate'], () => {
    counts.traversals++;
    expectedLoad?.end();
  });
  onWindow<MouseEvent>(['click'], (event) => {
    const link = linkIn(event);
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
      expectLoad(null);
      return proceed(...args);
    });
  }
  wrapMethod(window, 'open', (proceed, args) => {
    const popup = proceed(...args);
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

function expectLoad(target: string | null, address?: string): void {
  if (target === '_blank') {
    counts.popups++;
    return;
  }
  expectedLoad?.end();
  expectedAddress = address;
  expectedLoad = expectWork('a navigation', LOAD_START_MS);
}
