/** An approval in plain words: who wants to do what, to what, and where. Every prompt shows these. */
import { clip, clipFileName, collapse, plural, quote, readableSize } from '../../common/text.ts';
import type { PendingApproval } from './approval.ts';

const MAX_ARGUMENT_CHARS = 1200;
const MAX_ARGUMENT_LINES = 25;
const MIN_TEXT_CHARS = 40;
const MAX_FACT_CHARS = 500;
const MAX_CLAIM_CHARS = 300;
const MAX_NAME_CHARS = 60;
/** The daemon's own names for things, which tell the owner nothing. */
const IDS = /^(id|tab)$/;
const ACTIONS: Record<string, string> = {
  click: 'click',
  fill: 'fill in a field',
  fill_form: 'fill in a form',
  type_text: 'type',
  press_key: 'press a key',
  paste: 'paste',
  submit: 'send a form',
  select_text: 'select text',
  hover: 'move the pointer',
  drag: 'drag something',
  scroll: 'scroll',
  eval_js: 'run a script',
  mock: "answer the page's requests in the server's place",
  get_cookies: 'read cookies',
  set_cookie: 'set a cookie',
  storage: "use the page's stored data",
  upload_file: 'upload a file',
  download: 'download a file',
  call_page_tool: "run one of the page's tools",
  dialog: 'answer a dialog',
  emulate: 'change how the page is shown',
  resize: 'resize the page',
};

/** One line, with nothing that could steer a terminal, hide or reorder. */
function plainLine(text: string, maxLength: number): string {
  return clip(collapse(text.slice(0, maxLength * 4)).replace(/[\p{Cc}\p{Cf}]/gu, ''), maxLength);
}

/** In quotes unless it is one plain word, so that no name can pass for the rest of the sentence. */
function named(text: string): string {
  const name = plainLine(text, MAX_NAME_CHARS);
  return /^[\p{L}\p{N}._:-]+$/u.test(name) ? name : quote(name);
}

function namedFile(name: string): string {
  return named(clipFileName(collapse(name).replace(/[\p{Cc}\p{Cf}]/gu, ''), MAX_NAME_CHARS));
}

function wishOf({ permission, tool, origin, facts, claims }: PendingApproval): string {
  const site = origin?.replace(/^https:\/\//, '');
  const at = (word: string) => (site ? ` ${word} ${site}` : '');
  const action = ACTIONS[tool] ?? 'use the page';
  switch (permission) {
    case 'upload': {
      const files = Object.entries(facts).filter(([name]) => name.startsWith('file'));
      const what = facts.folder
        ? `the folder ${namedFile(facts.folder.split('/').at(-1) ?? '')} with ${facts.holds}`
        : files.length === 1 && facts.size
          ? namedFile(facts.file?.split('/').at(-1) ?? '')
          : plural(files.length, 'file');
      return `upload ${what}${facts.size ? `, ${readableSize(Number.parseInt(facts.size, 10))},` : ''}${at('to')}`;
    }
    case 'download':
      return `download ${facts.name ? namedFile(facts.name) : 'a file'}${at('from')}`;
    case 'page_tool':
      return `run the page's tool ${named(claims.name ?? '')}${at('on')}`;
    case 'dialog_accept':
    case 'dialog_dismiss':
      return `answer ${facts.covers ? 'a coming dialog' : 'a dialog'} with ${permission === 'dialog_accept' ? 'OK' : 'Cancel'}${at('on')}`;
    case 'secret':
      return `type your secret ${named(facts.secret ?? '')}${at('on')}`;
    case 'clear_session':
      return 'clear all cookies and stored data, which signs out of every site';
    case 'external_url':
      return `open a link in another app${at('from')}`;
    case 'file_url':
      return 'open a file on this computer';
    case 'sensitive':
      return `${action}${at('on')}, a site that you marked as sensitive`;
    case 'cookies':
      return `${/cookie|storage/.test(tool) ? action : 'use cookies'}${at('on')}`;
    case 'eval':
      return action + at('on');
    case 'signed_in':
      return `${tool === 'get_cookies' ? 'read the values of cookies' : action}${at('on')}, where you are signed in`;
    case 'cross_site':
      return `send words of its own to ${site ?? 'any site'}, after reading ${plainLine(facts['has read'] ?? '', 200)}, where you are signed in`;
    case 'task':
      return site ? `use ${site}, which is outside its task` : `start a task on ${plainLine(facts.sites ?? '', 200)}`;
    case 'save_script':
      return `save the script ${named(facts.name ?? '')} for ${plainLine(facts.sites ?? '', 200)}`;
  }
}

export function approvalHeadline(approval: PendingApproval): string {
  return `${named(clip(approval.client, 40))} wants to ${wishOf(approval)}.`;
}

function leavesOf(value: unknown, path: string): [name: string, text: string][] {
  const members = typeof value === 'object' && value !== null ? Object.entries(value) : [];
  if (members.length === 0) return [[path, typeof value === 'string' ? value : JSON.stringify(value)]];
  return members.flatMap(([key, member]) =>
    leavesOf(member, `${path} ${Array.isArray(value) ? Number(key) + 1 : clip(key, MAX_NAME_CHARS)}`),
  );
}

/** Escapes keep a text exact, where leaving characters out would not. */
function exactly(text: string): string {
  return text.replace(/[\p{Cc}\p{Cf}\p{Zl}\p{Zp}]/gu, (each) =>
    each === '\n' ? '\\n' : `\\u{${each.codePointAt(0)?.toString(16)}}`,
  );
}

/** What the daemon has established, and then each argument that adds to that. */
export function factLines({ facts, arguments: args }: PendingApproval): string[] {
  const known = Object.values(facts);
  const given = Object.entries(args)
    .filter(([name, value]) => !IDS.test(name) && JSON.stringify(value) !== '{}' && !known.includes(value as string))
    .flatMap(([name, value]) => leavesOf(value, name.replaceAll('_', ' ')));
  // Each text is shortened by itself, so that a long one hides no other argument.
  const share = Math.floor(Math.max(MAX_ARGUMENT_CHARS / Math.max(given.length, 1), MIN_TEXT_CHARS));
  const shorten = (text: string) => (text.length > share ? `${clip(text, share)} (${text.length} characters)` : text);
  return [
    ...Object.entries(facts).flatMap(([name, fact]) => (fact ? `${name}: ${plainLine(fact, MAX_FACT_CHARS)}` : [])),
    ...given.slice(0, MAX_ARGUMENT_LINES).map(([name, text]) => exactly(`${clip(name, 200)}: ${quote(shorten(text))}`)),
    ...(given.length > MAX_ARGUMENT_LINES ? ['More follows: read it all in the dashboard before you allow it.'] : []),
  ];
}

export function claimsHeading({ permission }: PendingApproval): string {
  return `The ${permission === 'task' || permission === 'save_script' ? 'agent' : 'page'} says this, which may be untrue:`;
}

export function claimLines({ claims }: PendingApproval): string[] {
  return Object.entries(claims).flatMap(([name, claim]) =>
    claim ? `${name}: ${quote(plainLine(claim, MAX_CLAIM_CHARS))}` : [],
  );
}

export function sourceLines(source: string | undefined): string[] {
  return source?.replaceAll('\t', '  ').split(/\r?\n/).map(exactly) ?? [];
}

export function describeApproval(approval: PendingApproval): string {
  const claims = claimLines(approval).map((line) => `  | ${line}`);
  const source = sourceLines(approval.source).map((line) => `> ${line}`);
  const facts = [...factLines(approval), ...source].map((line) => `  ${line}`);
  return [
    approvalHeadline(approval),
    ...facts,
    ...(claims.length > 0 ? [`  ${claimsHeading(approval)}`, ...claims] : []),
  ].join('\n');
}
