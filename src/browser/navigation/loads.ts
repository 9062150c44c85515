/** Loads that an agent asks for, and how each can end. */

import { isWebUrl, loginIn, withLogin, withoutFragment } from '../../common/address.ts';
import { ToolError } from '../../common/errors.ts';
import { maskUserInfo } from '../../common/redact.ts';
import { clip, collapse } from '../../common/text.ts';
import { poll } from '../../system/waiting.ts';
import { givenHttpLogin, noteHttpLogin } from '../core/http-logins.ts';
import { DialogOpen, unlessInterrupted } from '../core/interruptions.ts';
import { expectNewDocument } from '../core/page-exchange.ts';
import { HELPER_TAB } from '../core/tab.ts';
import type { TabContext } from '../core/tab-context.ts';
import { type ActionWatch, isParsed, startWatch } from '../observe/action-watch.ts';
import { hasClaimedDownloads } from '../observe/download-claims.ts';
import { typeUnlessHtml } from '../observe/new-page.ts';
import { NO_HTTP_LOGIN, refusedCertificate, stopAtLoginPrompt } from '../observe/silent-loads.ts';
import { lostToFullDisk, releaseDownload } from './held-downloads.ts';
import { LATE_RESTORE, loginHooksOf } from './login-hooks.ts';
import { refuseRepost } from './reposting.ts';

const DEFAULT_LOAD_MS = 30_000;
const MAX_LOADS = 4;
/** No backend says that history has ended, so a step that shows no sign of starting in this time has none. */
const STEP_START_MS = 700;

/** Where `render_html` writes. A `data:` document has no origin, so it shares no cookies or storage with any site. */
export const WRITTEN_DOCUMENT = 'data:text/html;charset=utf-8,';

type Ending = 'loaded' | 'abandoned' | 'dialog' | 'nothing';

export async function navigate(context: TabContext, url: URL, timeoutMs = DEFAULT_LOAD_MS): Promise<string> {
  const logins = loginHooksOf(context);
  await logins?.beforeLoad(context, url);
  context.tab.notices.delete(LATE_RESTORE);
  let result = await loadWithHttpLogin(context, url, timeoutMs);
  // A redirect may have led to a site whose saved login was not in the browser yet.
  for (let loads = 1; loads < MAX_LOADS && (await logins?.catchUp(context.inTab(context.tab))); loads++) {
    if (loads === 1)
      context.scope.remarks.push('It led to a site with a saved login, so it was loaded again with that.');
    result = await loadWithHttpLogin(context.inTab(context.tab), url, timeoutMs);
  }
  return result;
}

async function loadWithHttpLogin(context: TabContext, url: URL, timeoutMs: number): Promise<string> {
  const { profile, tab, scope } = context;
  const login = isWebUrl(url) ? (loginIn(url) ?? scope.storedHttpLogin(profile, url.origin)) : undefined;
  const given = givenHttpLogin(profile, url.origin);
  if (login !== undefined && profile.engine.traits.ignoresLoginInAddress) await refuseIfLoginIsNeeded(context, url);
  else if (login !== undefined && given !== login) {
    // Only a login in an address displaces one that the browser already has, since no prompt comes then.
    const answersPrompt = !loginIn(url) && !given && profile.backend?.setHttpLogin;
    if (answersPrompt) await profile.backend?.setHttpLogin?.(url.origin, login);
    noteHttpLogin(profile, url.origin, login);
    const forgetLogin = (error: unknown) => {
      noteHttpLogin(profile, url.origin, undefined);
      throw error;
    };
    if (answersPrompt) return loadAddress(context, withLogin(url, undefined), timeoutMs).catch(forgetLogin);
    // The browser remembers a login that came in an address, but a page with one in its own address can't fetch.
    const first = await loadAddress(context.inTab(tab), withLogin(url, login), timeoutMs).catch(forgetLogin);
    if (!first.startsWith('url:')) return first;
  }
  return loadAddress(context, withLogin(url, undefined), timeoutMs);
}

/** The load would end at a native prompt, which nobody can answer. */
async function refuseIfLoginIsNeeded({ scope }: TabContext, url: URL): Promise<void> {
  const { asksForLogin } = await import('../core/http-client.ts');
  if (await asksForLogin(scope.settings, withLogin(url, undefined), undefined))
    throw new ToolError('unsupported', `${url.origin} asks for an HTTP login (401). ${NO_HTTP_LOGIN}`);
}

/** Has the page that the tab shows go there, so that the browser takes it for that page's doing. */
export async function navigateFromPage(context: TabContext, url: URL): Promise<string> {
  await loginHooksOf(context)?.beforeLoad(context, url);
  const watch = await startWatch(context, { compareOutlines: false });
  watch.expectLoadOf(url.href);
  await unlessInterrupted(context.top.seen.goTo(url.href));
  return describeLoad(watch, await awaitLoad(watch, DEFAULT_LOAD_MS));
}

async function loadAddress(context: TabContext, url: URL, timeoutMs: number): Promise<string> {
  const watch = await startWatch(context, { compareOutlines: false });
  const staysInDocument =
    url.href.includes('#') && withoutFragment(url.href) === withoutFragment(watch.status.documentUrl);
  watch.expectLoadOf(url.href);
  const inDocument = () => (staysInDocument && watch.status.documentUrl === url.href ? 'loaded' : undefined);
  await context.send((backend) => backend.load(url.href));
  if (!staysInDocument) expectNewDocument(context.tab);
  const ending = await awaitLoad(watch, timeoutMs, inDocument);
  if (ending === 'loaded' && context.top.url === 'about:blank' && url.protocol !== 'about:' && !watch.status.failure) {
    throw failed(url.href, 'the browser refuses this address, as it does for ports of other services');
  }
  return describeLoad(watch, ending);
}

export async function reload(context: TabContext): Promise<string> {
  if (context.top.url === WRITTEN_DOCUMENT) {
    throw new ToolError(
      'unsupported',
      'This page came from render_html, and a reload would empty it. Render it again.',
    );
  }
  context.tab.notices.delete(LATE_RESTORE);
  const watch = await startWatch(context, { compareOutlines: false });
  refuseRepost(watch);
  watch.expectLoadOf(watch.destination ?? watch.before.failedAddress);
  await context.send((backend) => backend.reload());
  expectNewDocument(context.tab);
  return describeLoad(watch, await awaitLoad(watch, DEFAULT_LOAD_MS));
}

export async function traverse(context: TabContext, direction: 'back' | 'forward'): Promise<string> {
  await loginHooksOf(context)?.beforeLoad(context);
  const watch = await startWatch(context, { compareOutlines: false });
  const started = Date.now();
  const inDocument = () => {
    if (watch.status.traversals > watch.before.status.traversals) return 'loaded';
    return Date.now() - started > STEP_START_MS ? 'nothing' : undefined;
  };
  await context.send((backend) => backend.traverse(direction));
  const ending = await awaitLoad(watch, DEFAULT_LOAD_MS, inDocument);
  if (ending === 'nothing') {
    throw new ToolError('navigation_failed', `This tab has no page to go ${direction} to. Use navigate.`);
  }
  return describeLoad(watch, ending);
}

/** Waits until the load has ended and the page has settled. `inDocument` tells of endings that bring no new document. */
async function awaitLoad(
  watch: ActionWatch,
  timeoutMs: number,
  inDocument?: () => Ending | undefined,
): Promise<Ending> {
  const { context } = watch;
  const look = async (): Promise<Ending | undefined> => {
    if (await watch.isNavigating()) {
      const prompt = await stopAtLoginPrompt(watch);
      if (prompt) throw new ToolError('navigation_failed', prompt);
      return undefined;
    }
    if (watch.isNewDocument) return isParsed(watch.status) ? 'loaded' : undefined;
    return watch.wasAbandoned ? 'abandoned' : inDocument?.();
  };
  const ask = async () => {
    const ending = await look().catch((error) => (error instanceof DialogOpen ? 'dialog' : Promise.reject(error)));
    if (!ending) return undefined;
    await watch.settle(undefined, { hasJustLooked: ending !== 'dialog' });
    if (watch.unfinished.length === 0 || !watch.isLeaving) return ending;
    // The page has redirected since it was parsed, and that load gets the rest of the time.
    watch.waitAnew();
    return undefined;
  };
  const ending = await poll(ask, timeoutMs, context.scope.signal);
  if (ending) return ending;

  const address = shown(watch.destination ?? context.top.url);
  if (watch.isNewDocument && !watch.isLeaving) {
    throw new ToolError(
      'timeout',
      `${address} is still loading after ${timeoutMs} ms. Read what is there, or use wait_for.`,
    );
  }
  // Until the load is stopped the tab draws nothing, and screenshots hang.
  await unlessInterrupted(context.top.current.stopLoading());
  throw new ToolError(
    'timeout',
    `${address} gave no answer in ${timeoutMs} ms, so the load was stopped. Try a longer timeout_ms.`,
  );
}

async function describeLoad(watch: ActionWatch, ending: Ending): Promise<string> {
  const { context } = watch;
  const { tab, scope } = context;
  const destination = watch.destination ?? tab.url;
  if (watch.openDialog && ending === 'dialog') {
    tab.noteAddress(destination);
    return `url: ${shown(destination)}\nThe load is held up by a dialog.`;
  }
  const [download] = ending === 'abandoned' ? watch.newDownloads : [];
  if (download && tab.id === HELPER_TAB) {
    await download.discard();
    throw failed(destination, 'it is a download');
  }
  if (download)
    return `download: ${await releaseDownload(context, download, destination)}\nThe tab stays on ${shown(tab.url)}`;
  const refusal = await refusedCertificate(watch);
  if (refusal) throw new ToolError('navigation_failed', refusal);
  if (watch.wasAbandoned) {
    const lost = lostToFullDisk(watch);
    if (lost) throw lost;
    // A browser that tells downloads apart only by their files shows no second one of the same name.
    const mayBeRepeat = !context.profile.backend?.reports.requests && hasClaimedDownloads(context.profile);
    const cause = mayBeRepeat
      ? 'a download that an earlier call still holds, or a 204 answer'
      : 'a 204 answer, or the like';
    return `No page came from ${shown(destination)} (${cause}). The tab stays on ${shown(tab.url)}`;
  }
  if (watch.status.failure) throw failed(destination, collapse(watch.status.failure));
  scope.policy.admit(context.top.site);
  const status = watch.isNewDocument && tab.load.status ? [`status: ${tab.load.status}`] : [];
  return [`url: ${shown(tab.url)}`, `title: ${tab.title}`, ...status, ...typeUnlessHtml(watch.status)].join('\n');
}

function failed(url: string, reason: string): ToolError {
  return new ToolError(
    'navigation_failed',
    `${shown(url)} did not load (${reason}). Check the address, and that its server runs.`,
  );
}

function shown(url: string): string {
  return clip(maskUserInfo(url), url.startsWith('data:') ? 80 : 2000);
}
