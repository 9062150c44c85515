/** A tab's navigations: where they may go, and how each ends. */
import { LAUNCH_MARK } from '../protocol/window/messages.ts';
import { Gdk, Gio, GLib, WebKit } from './gi.ts';
import { hostIn, quit } from './gjs-helpers.ts';
import { answerLoginPrompt } from './http-logins.ts';
import type { Tab } from './tab.ts';

const OWN_SCHEMES = /^(https?|file|data|blob|about|javascript|webkit-pdfjs-viewer):/i;
const MIDDLE_BUTTON = 2;

const CERTIFICATE_PROBLEMS: [Gio.TlsCertificateFlags, string][] = [
  [Gio.TlsCertificateFlags.UNKNOWN_CA, 'it is self-signed, or its issuer is unknown'],
  [Gio.TlsCertificateFlags.BAD_IDENTITY, 'it is for another host'],
  [Gio.TlsCertificateFlags.EXPIRED, 'it has expired'],
];

/** The body holds the reason and nothing else, which is how the page script tells this page. */
const ERROR_PAGE = `<!doctype html><meta name="color-scheme" content="light dark"><title>This page did not load</title><style>
body { font: 16px/1.5 system-ui, sans-serif; max-width: 36em; margin: 20vh auto; padding: 0 1em }
body::before { content: "This page did not load"; display: block; font-size: 1.6em; font-weight: 600; margin-bottom: .4em }
</style><body>`;

interface Hooks {
  onDocument(): void;
  openBehind(url: string): void;
}

export function followLoads(tab: Tab, hooks: Hooks): void {
  const { view } = tab;
  const showError = (url: string, reason: string) => {
    view.load_alternate_html(ERROR_PAGE + GLib.markup_escape_text(reason, -1), url, null);
    return true;
  };

  // A login prompt comes from the network process, and can overtake the news that its load has started.
  let unstarted: { url: string; prompt?: WebKit.AuthenticationRequest } | undefined;
  let earlyPrompt: WebKit.AuthenticationRequest | undefined;

  view.connect('load-changed', (_: unknown, event: WebKit.LoadEvent) => {
    if (event === WebKit.LoadEvent.STARTED) {
      earlyPrompt = unstarted?.prompt;
      unstarted = undefined;
      tab.report({ type: 'load', load: earlyPrompt ? { asksForLogin: true } : {} });
    } else if (event === WebKit.LoadEvent.COMMITTED) {
      tab.recentDocuments = [...tab.recentDocuments.slice(-2), tab.url];
      const response = view.get_main_resource()?.get_response();
      const status = response && hostIn(response.get_uri()) ? response.get_status_code() : 0;
      tab.report({ type: 'load', load: status ? { status } : {} });
      hooks.onDocument();
    }
  });
  view.connect('load-failed', (_: unknown, _event: unknown, url: string, error: GLib.Error) => {
    // WebKit has lost track of that prompt. Left open, it would silence every later one of its site.
    earlyPrompt?.cancel();
    return isHarmlessLoadError(error) ? true : showError(url, error.message);
  });
  view.connect('load-failed-with-tls-errors', (_: unknown, url: string, _certificate: unknown, flags: number) => {
    const problem = CERTIFICATE_PROBLEMS.find(([flag]) => flags & flag)?.[1] ?? 'it is not valid';
    const fix = 'The owner of this browser can set accept_insecure_certs';
    return showError(url, `${hostIn(url)} has a certificate that is not trusted: ${problem}. ${fix}`);
  });
  // WebKit ends the driver's session with it, and the daemon hears of that soonest this way.
  view.connect('web-process-terminated', () => void quit(1));
  view.connect('authenticate', (_: unknown, request: WebKit.AuthenticationRequest) => {
    if (answerLoginPrompt(request)) return true;
    if (unstarted?.url.startsWith(`${request.get_security_origin().to_string()}/`)) unstarted.prompt = request;
    tab.report({ type: 'load', load: { asksForLogin: true } });
    return false;
  });
  view.connect('decide-policy', (_: unknown, decision: WebKit.PolicyDecision) => {
    if (decision instanceof WebKit.ResponsePolicyDecision) return downloadIfNoPage(decision);
    if (!(decision instanceof WebKit.NavigationPolicyDecision)) return false;
    unstarted = { url: decision.get_navigation_action().get_request().get_uri() };
    return divertNavigation(tab, decision, hooks);
  });
}

/** A load that was stopped, or became a download. */
function isHarmlessLoadError(error: GLib.Error): boolean {
  return (
    error.matches(WebKit.NetworkError, WebKit.NetworkError.CANCELLED) ||
    error.matches(WebKit.PolicyError, WebKit.PolicyError.FRAME_LOAD_INTERRUPTED_BY_POLICY_CHANGE) ||
    error.matches(WebKit.PluginError, WebKit.PluginError.WILL_HANDLE_LOAD)
  );
}

function downloadIfNoPage(decision: WebKit.ResponsePolicyDecision): boolean {
  const response = decision.get_response();
  const isEmpty = [204, 205].includes(response.get_status_code());
  const isAttachment = /^\s*attachment/i.test(response.get_http_headers()?.get_one('content-disposition') ?? '');
  if (isEmpty || (decision.is_mime_type_supported() && !isAttachment)) return false;
  decision.download();
  return true;
}

/** Links for other apps, and those that the owner opens in a tab behind this one. */
function divertNavigation(tab: Tab, decision: WebKit.NavigationPolicyDecision, { openBehind }: Hooks): boolean {
  const action = decision.get_navigation_action();
  const url = action.get_request().get_uri();
  const isOwnersClick =
    tab.hadOwnerInput && !tab.isAgentActing && action.get_navigation_type() === WebKit.NavigationType.LINK_CLICKED;
  const wantsTab =
    action.get_mouse_button() === MIDDLE_BUTTON || action.get_modifiers() & Gdk.ModifierType.CONTROL_MASK;
  if (url && !OWN_SCHEMES.test(url)) {
    if (isOwnersClick && action.get_mouse_button() > 0) openInOtherApp(url);
    else tab.report({ type: 'external-link', url: url.slice(0, 2000) });
  } else if (isOwnersClick && wantsTab && hostIn(url)) openBehind(url);
  else return false;
  decision.ignore();
  return true;
}

function openInOtherApp(url: string): void {
  const context = new Gio.AppLaunchContext();
  // The app is the owner's, and not for the daemon to end.
  context.unsetenv(LAUNCH_MARK);
  Gio.AppInfo.launch_default_for_uri_async(url, context, null, null);
}
