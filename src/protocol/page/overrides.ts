/** What an agent has asked a tab's pages to pretend. */

/** Where the script runs early, the engine gives it the overrides in a DOM event of this name. */
export const OVERRIDES_EVENT = 'mcp-browser:overrides';

/** WebKit runs the scripts of two worlds in either order, so the page script says when it listens. */
export const LISTENING_EVENT = 'mcp-browser:listening';

export interface MockRule {
  id: number;
  url: string;
  method?: string | undefined;
  status: number;
  statusText: string;
  headers: Record<string, string>;
  body: string;
  fails: boolean;
  delayMs: number;
  times?: number | undefined;
  /** With `times`: the requests that it has answered, in any document of the tab. */
  answered: string[];
  /** The one origin whose documents it applies in, where the policy lets scripts run only on some. */
  onlyOn?: string | undefined;
  /** Sites that may hold a stored secret. */
  notOn: string[];
}

export interface Device {
  name: string;
  platform: string;
  screen: { width: number; height: number };
}

export interface Pretence {
  colorScheme?: 'light' | 'dark' | undefined;
  reducedMotion?: boolean | undefined;
  locale?: string | undefined;
  timeZone?: string | undefined;
  position?: { latitude: number; longitude: number } | undefined;
  device?: Device | undefined;
}

export interface Overrides extends Pretence {
  /** Empty where nothing is overridden. */
  version: string;
  /** The newest first. */
  mocks: MockRule[];
  isOffline: boolean;
}

export const NO_OVERRIDES: Overrides = { version: '', mocks: [], isOffline: false };

/** `*` matches anything. A pattern covers the whole address, or all that follows the host if it starts with a slash. */
export function matchesRequest(
  rule: Pick<MockRule, 'url' | 'method'>,
  method: string,
  url: Record<'origin' | 'pathname' | 'search', string>,
): boolean {
  if (rule.method && rule.method !== method) return false;
  const text = (rule.url.startsWith('/') ? '' : url.origin) + url.pathname + url.search;
  const [first = '', ...middle] = rule.url.split('*');
  const last = middle.pop();
  if (last === undefined || !text.startsWith(first)) return text === first && last === undefined;
  let at = first.length;
  for (const part of middle) {
    at = text.indexOf(part, at);
    if (at < 0) return false;
    at += part.length;
  }
  return text.slice(at).endsWith(last);
}
