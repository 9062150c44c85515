/** The browser's prompts for an HTTP login and about a certificate are native. WebDriver sees only a load that brings no page. */

import { inertNear, isWebUrl, parseUrl } from '../../common/address.ts';
import type { DocumentStatus } from '../../protocol/page/watch.ts';
import type { TabContext } from '../core/tab-context.ts';
import { isLoadPending } from './pending-load.ts';

export const NO_HTTP_LOGIN =
  'Safari cannot be given one, so it cannot show that page. The download tool can fetch it with stored http_credentials.';

const SUSPICIOUS_SILENCE_MS = 2000;

/** What an `ActionWatch` knows of a load. */
interface WatchedLoad {
  context: TabContext;
  destination: string | undefined;
  status: DocumentStatus;
  isNewDocument: boolean;
  wasAbandoned: boolean;
  newDownloads: unknown[];
  probeAt: number | undefined;
  loginPrompt: string | undefined;
}

/** Call while a load is pending, or has ended with no page. If it met a prompt, stops it and notes why. */
export async function stopAtLoginPrompt(watch: WatchedLoad): Promise<void> {
  const { scope, profile, top } = watch.context;
  const url = parseUrl(watch.destination ?? watch.status.leftFor ?? '');
  if (!url || !isWebUrl(url) || !scope.policy.admits(url.href)) return;
  const stored = scope.storedHttpLogin(profile, url.origin);
  // With credentials that the browser has been given, the silence is a slow answer unless they are wrong.
  const known = profile.session.httpLogins.get(url.origin);
  if (!(await isAtPrompt(watch, url, known))) return;
  if (!watch.wasAbandoned && !(await isLoadPending(watch.context, await top.current.status()))) return;
  await top.current.stopLoading();
  const next = profile.traits.ignoresLoginInAddress
    ? NO_HTTP_LOGIN
    : stored && !known
      ? 'Use navigate, which sends the stored one.'
      : profile.isDefault
        ? `Ask your user to set http_credentials for ${url.origin}.`
        : 'Stored HTTP logins apply only in the default profile.';
  watch.loginPrompt = `${url.origin} asks for an HTTP login (401)${known ? ' and refused the one given' : ''}, so the load was stopped. ${next}`;
}

/** Whether the address's folder wants an HTTP login, or another than this one. The address itself is not asked, since it may act. */
export async function isBehindLogin({ scope }: TabContext, url: URL, login: string | undefined): Promise<boolean> {
  return (await (await import('../core/http-client.ts')).probe(scope.settings, inertNear(url), login)) === 'login';
}

async function isAtPrompt(watch: WatchedLoad, url: URL, login: string | undefined): Promise<boolean> {
  const { profile, tab } = watch.context;
  if (profile.backend?.reports.requests) return tab.load.asksForLogin === true;
  const due = watch.probeAt ?? Date.now() + SUSPICIOUS_SILENCE_MS;
  const isDue = Date.now() >= due;
  watch.probeAt = isDue ? Number.POSITIVE_INFINITY : due;
  return isDue && isBehindLogin(watch.context, url, login);
}

/** Call after a load. Says so if the browser refused the site's certificate without telling. */
export async function refusedCertificate(watch: WatchedLoad): Promise<string | undefined> {
  const { destination, status, context } = watch;
  // A server nearby is refused before the driver can be asked for its address.
  const url = parseUrl(destination ?? status.leftFor ?? '');
  const isRuledOut =
    !endedUnexplained(watch) ||
    context.profile.settings.accept_insecure_certs ||
    [...context.profile.session.visited.keys()].includes(url?.origin ?? '');
  if (url?.protocol !== 'https:' || isRuledOut || !context.scope.policy.admits(url.href)) return undefined;
  const problem = await (await import('../core/http-client.ts')).certificateProblem(url);
  return (
    problem &&
    `${url.origin} has a certificate that is not trusted (${problem}). If the site is your user's own, they can set accept_insecure_certs.`
  );
}

function endedUnexplained(watch: WatchedLoad): boolean {
  // Now and then WebKitGTK gives "Operation was cancelled" as its reason for a refused certificate.
  if (watch.isNewDocument) return /cancel/i.test(watch.status.failure ?? '');
  return watch.wasAbandoned && watch.newDownloads.length === 0 && !watch.context.profile.backend?.reports.requests;
}
