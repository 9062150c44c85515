/** Loads that an agent asks for, and how each can end. */

import { inertNear, isWebUrl, loginIn, withLogin, withoutFragment } from '../../common/address.ts';
import { ToolError } from '../../common/errors.ts';
import { maskUserInfo } from '../../common/redact.ts';
import { clip, collapse } from '../../common/text.ts';
import { LOAD_MS, START_TURNS } from '../../common/times.ts';
import { poll } from '../../system/waiting.ts';
import { TabClosed, unlessInterrupted } from '../core/interruptions.ts';
import { HELPER_TAB } from '../core/tab.ts';
import type { TabContext } from '../core/tab-context.ts';
import { type ActionWatch, STOPPED_BY_OWNER, startWatch } from '../observe/action-watch.ts';
import { typeUnlessHtml } from '../observe/evidence.ts';
import { isBehindLogin, NO_HTTP_LOGIN, refusedCertificate } from '../observe/silent-loads.ts';
import { lostToFullDisk, releaseDownload } from './held-downloads.ts';
import type { Load } from './load-result.ts';
import { LATE_RESTORE, loginHooksOf } from './login-hooks.ts';

/** Where `render_html` writes. A `data:` document has no origin, so it shares no cookies or storage with any site. */
export const WRITTEN_DOCUMENT = 'data:text/html;charset=utf-8,';

type Ending = 'loaded' | 'abandoned' | 'dialog' | 'nothing';

export async function navigate(context: TabContext, url: URL, timeoutMs = LOAD_MS): Promise<Load> {
  const logins = loginHooksOf(context);
  context.tab.forgetGonePage();
  await logins?.beforeLoad(context, url);
  context.tab.notices.delete(LATE_RESTORE);
  const load = await loadWithHttpLogin(context, url, timeoutMs);
  // A redirect may have led to a site whose saved login was not in the browser yet.
  return (load.ending === 'page' && (await logins?.afterLoad(context, url))) || load;
}

async function loadWithHttpLogin(context: TabContext, url: URL, timeoutMs: number): Promise<Load> {
  const { profile, tab, scope } = context;
  const login = isWebUrl(url) ? (loginIn(url) ?? scope.storedHttpLogin(profile, url.origin)) : undefined;
  const given = profile.session.httpLogins.get(url.origin);
  if (login !== undefined && profile.traits.ignoresLoginInAddress) await refuseIfLoginIsNeeded(context, url);
  else if (login !== undefined && given !== login) {
    // Only a login in an address displaces one that the browser already has, since no prompt comes then.
    const answersPrompt = !loginIn(url) && !given && profile.backend?.setHttpLogin;
    if (answersPrompt) await profile.backend?.setHttpLogin?.(url.origin, login);
    profile.session.httpLogins.set(url.origin, login);
    const forgetLogin = (error: unknown) => {
      profile.session.httpLogins.delete(url.origin);
      throw error;
    };
    if (answersPrompt) return loadAddress(context, withLogin(url, undefined), timeoutMs).catch(forgetLogin);
    // The browser remembers a login that came in an address, but a page with one in its own address can't fetch.
    const isFolderLocked = await isBehindLogin(context, url, undefined);
    const door = withLogin(isFolderLocked ? inertNear(url) : url, login);
    const first = await loadAddress(context.inTab(tab), door, timeoutMs).catch(forgetLogin);
    if (!isFolderLocked && first.ending !== 'page') return first;
    if (!isFolderLocked) tab.notices.add('The address was requested twice, to hand the browser its HTTP login.');
  }
  return loadAddress(context, withLogin(url, undefined), timeoutMs);
}

/** The load would end at a native prompt, which nobody can answer. */
async function refuseIfLoginIsNeeded(context: TabContext, url: URL): Promise<void> {
  if (loginIn(url) || (await isBehindLogin(context, url, undefined)))
    throw new ToolError('unsupported', `${url.origin} is to get an HTTP login. ${NO_HTTP_LOGIN}`);
}

/** Has the page that the tab shows go there, so that the browser takes it for that page's doing. */
export async function navigateFromPage(context: TabContext, url: URL): Promise<Load> {
  await loginHooksOf(context)?.beforeLoad(context, url);
  const watch = await startWatch(context, 'bare');
  context.tab.loading.destination = url.href;
  await unlessInterrupted(context.top.seen.goTo(url.href));
  return describeLoad(watch, await awaitLoad(watch, LOAD_MS));
}

async function loadAddress(context: TabContext, url: URL, timeoutMs: number): Promise<Load> {
  const watch = await startWatch(context, 'bare');
  const staysInDocument =
    url.href.includes('#') && withoutFragment(url.href) === withoutFragment(watch.status.documentUrl);
  context.tab.loading.destination = url.href;
  const inDocument = async () => (staysInDocument && watch.status.documentUrl === url.href ? 'loaded' : undefined);
  await context.send((backend) => backend.load(url.href));
  if (!staysInDocument) context.tab.memory.expectsDocument = !context.profile.backend?.runsScriptEarly;
  const ending = await awaitLoad(watch, timeoutMs, inDocument);
  if (ending === 'loaded' && context.top.url === 'about:blank' && url.protocol !== 'about:' && !watch.status.failure) {
    throw failed(url.href, 'the browser refuses this address, as it does for ports of other services');
  }
  return describeLoad(watch, ending);
}

export async function reload(context: TabContext): Promise<Load> {
  if (context.tab.url === WRITTEN_DOCUMENT) {
    throw new ToolError(
      'unsupported',
      'This page came from render_html, and a reload would empty it. Render it again.',
    );
  }
  context.tab.notices.delete(LATE_RESTORE);
  const watch = await startWatch(context, 'bare');
  const { loading, memory } = context.tab;
  // The browser would ask about sending the form again, in a sheet that nobody can answer.
  if (context.profile.traits.mayStallOnRepost && memory.postAnswerDoc === watch.before.doc) {
    throw new ToolError(
      'unsupported',
      'This page seems to answer a form, and Safari may stall on a prompt about sending it again. Navigate to its address, or go back and submit again.',
    );
  }
  loading.destination ??= loading.failedAddress;
  await context.send((backend) => backend.reload());
  context.tab.memory.expectsDocument = !context.profile.backend?.runsScriptEarly;
  return describeLoad(watch, await awaitLoad(watch, LOAD_MS));
}

export async function traverse(context: TabContext, direction: 'back' | 'forward'): Promise<Load> {
  await loginHooksOf(context)?.beforeLoad(context);
  const watch = await startWatch(context, 'bare');
  let turns = 0;
  // No backend says that history has ended, so a step that shows no sign of starting has none.
  const inDocument = async () => {
    if (watch.status.traversals > watch.before.status.traversals) return 'loaded';
    if (turns++ > START_TURNS) return 'nothing';
    await unlessInterrupted(context.top.current.passTurns(1));
    return undefined;
  };
  await context.send((backend) => backend.traverse(direction));
  const ending = await awaitLoad(watch, LOAD_MS, inDocument);
  if (ending === 'nothing') {
    throw new ToolError('navigation_failed', `This tab has no page to go ${direction} to. Use navigate.`);
  }
  return describeLoad(watch, ending);
}

/** Waits until the load has ended and the page has settled. `inDocument` tells of endings that bring no new document. */
async function awaitLoad(
  watch: ActionWatch,
  timeoutMs: number,
  inDocument?: () => Promise<Ending | undefined>,
): Promise<Ending> {
  const { context } = watch;
  const question = { isFinal: true, isToBeLeft: true };
  const ask = async (): Promise<Ending | undefined> => {
    await watch.look(question);
    if (watch.loginPrompt) throw new ToolError('navigation_failed', watch.loginPrompt);
    if (watch.openDialog) return 'dialog';
    if (context.tab.isClosed) throw new TabClosed(context.tab);
    if (watch.isLeaving || (watch.isNewDocument && watch.status.progress === 'arriving')) return undefined;
    const ending = watch.isNewDocument ? 'loaded' : watch.wasAbandoned ? 'abandoned' : await inDocument?.();
    if (ending) await watch.settle(watch.isNewDocument ? question : { isFinal: true });
    // A page that has redirected since it was parsed gets the rest of the time for that.
    return watch.isLeaving && !watch.openDialog ? undefined : ending;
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
    `${address} gave no answer in ${timeoutMs} ms, so the load was stopped. Try a longer timeout_ms.${context.profile.backend?.reports.requests ? '' : ' It may also be waiting for an HTTP login, which your user can store in http_credentials.'}`,
  );
}

async function describeLoad(watch: ActionWatch, ending: Ending): Promise<Load> {
  const { context } = watch;
  const { tab, scope } = context;
  const destination = watch.destination ?? tab.url;
  if (watch.openDialog && ending === 'dialog') {
    tab.noteAddress(destination);
    return { watch, ending, text: `url: ${shown(destination)}\nThe load is held up by a dialog.` };
  }
  const [download] = ending === 'abandoned' ? watch.newDownloads : [];
  if (download && tab.id === HELPER_TAB) {
    await download.discard();
    return { watch, ending: 'download', text: '' };
  }
  const stays = `The tab stays on ${shown(tab.url)}`;
  if (download)
    return {
      watch,
      ending: 'download',
      text: `download: ${await releaseDownload(context, download, destination)}\n${stays}`,
    };
  const refusal = await refusedCertificate(watch);
  if (refusal) throw new ToolError('navigation_failed', refusal);
  if (watch.wasAbandoned) {
    const lost = lostToFullDisk(watch);
    if (lost) throw lost;
    // A browser that tells downloads apart only by their files shows no second one of the same name.
    const mayBeRepeat = !context.profile.backend?.reports.requests && context.profile.claimedDownloads.size > 0;
    const cause = watch.wasStoppedByOwner
      ? STOPPED_BY_OWNER
      : mayBeRepeat
        ? 'a download that an earlier call still holds, or a 204 answer'
        : 'a 204 answer, or the like';
    return { watch, ending: 'no page', text: `No page came from ${shown(destination)} (${cause}). ${stays}` };
  }
  if (watch.status.failure) throw failed(destination, collapse(watch.status.failure));
  scope.policy.admit(context.top.site);
  const status = watch.isNewDocument && tab.load.status && `status: ${tab.load.status}`;
  const lines = [`url: ${shown(tab.url)}`, `title: ${tab.title}`, status, typeUnlessHtml(watch.status)];
  return { watch, ending: 'page', text: lines.filter(Boolean).join('\n') };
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
