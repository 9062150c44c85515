/** Holds the outline of one page against what a second WebKit says of the same page. */

import { readFileSync } from 'node:fs';
import { vi } from 'vitest';
import type { Agent } from '../support/agent.ts';
import type { Difference } from './causes.ts';
import type { WebElement, WebKit } from './webkit.ts';

const SURVEY = readFileSync(new URL('survey.js', import.meta.url), 'utf8').replace(/^\/\/.*\n|;\s*$/g, '');
const CONTROL = /([a-z]+)(?: "((?:[^"\\\n]|\\.)*)")? \[(e\d+)\]/g;
const FLAGS =
  /(\[e\d+\])( (password|disabled|required|readonly|checked|pressed|selected|expanded|collapsed))+(?=$| \w+=)/gm;
/** The outline's words for what an agent can act on though it is no control to ARIA. */
const OWN_ROLES = /^(clickable|scrollable|canvas|video|audio|embed|object)$/;
const WORD = /[\p{L}\p{N}]+|[^\s\p{L}\p{N}]/gu;

interface Survey {
  count: number;
  controls: number[];
  text: string;
}

export interface Comparison {
  controls: number;
  differences: Difference[];
  lostControls: string[];
  words: number;
  lostWords: string[];
}

const collapse = (text: string) => text.replace(/\s+/g, ' ').trim();
const unquote = (text: string) => text.replace(/\\(.)/g, (_, character) => (character === 'n' ? '\n' : character));

export async function compare(agent: Agent, webkit: WebKit, url: string): Promise<Comparison> {
  await Promise.all([agent.call('navigate', { url }), webkit.open(url)]);
  // Some pages go on building themselves after their load.
  const count = 'document.body.querySelectorAll("*").length';
  await vi.waitUntil(async () => (await agent.evaluate(count)) === (await webkit.evaluate(count)), 10_000);
  const outline = await wholeOutline(agent);
  const survey = await webkit.evaluate<Survey>(SURVEY);
  if ((await agent.evaluate(`${SURVEY}.count`)) !== survey.count) throw new Error(`The two copies of ${url} differ.`);

  const ours = await controlsIn(outline, agent);
  const markupOf = (number: number) =>
    webkit.evaluate<string>(`surveyed[${number}].outerHTML.replace(/ data-number="\\d+"|\\n/g, '').slice(0, 160)`);
  const compared = [...ours].filter(([number, { role }]) => !OWN_ROLES.test(role) || survey.controls.includes(number));
  const elements = await webkit.evaluate<WebElement[]>(
    `[${compared.map(([number]) => number)}].map((n) => surveyed[n])`,
  );
  const differences: Difference[] = [];
  for (const [index, [number, own]] of compared.entries()) {
    const { role, name } = await webkit.identify(elements[index] ?? {});
    if (role === own.role && collapse(name) === collapse(own.name)) continue;
    differences.push({ url, ours: own, theirs: { role, name: collapse(name) }, markup: await markupOf(number) });
  }
  const lostControls = await Promise.all(survey.controls.filter((number) => !ours.has(number)).map(markupOf));
  return { controls: compared.length, differences, lostControls, ...compareText(survey.text, outline) };
}

async function wholeOutline(agent: Agent): Promise<string> {
  let outline = '';
  for (let offset: string | undefined = '0'; offset !== undefined; ) {
    const [, part, next] = /^(.*?)(?:\n\[[^\n]*offset=(\d+)\])?$/s.exec(await agent.outline({ offset })) ?? [];
    outline += part;
    offset = next;
  }
  return outline;
}

/** By the number that the survey gave the element. */
async function controlsIn(outline: string, agent: Agent): Promise<Map<number, { role: string; name: string }>> {
  const links = new Map<string, string>();
  const count = await agent.evaluate('surveyed.filter((each) => each.matches("a[href],area[href]")).length');
  for (let more = true; more; ) {
    const batch: { ref: string; href: string }[] = await agent.json('list_links', { limit: 5000, offset: links.size });
    for (const { ref, href } of batch) links.set(ref, href.split('#number-')[1] ?? '');
    more = batch.length > 0 && links.size < count;
  }
  const controls = new Map();
  for (const [, role, name = '', ref = ''] of outline.matchAll(CONTROL)) {
    const number = links.get(ref) || (await agent.json('get_element', { selector: ref })).attributes['data-number'];
    controls.set(Number(number), { role, name: unquote(name) });
  }
  return controls;
}

/** Every word and sign must be in the outline as often as on the page. The outline's own roles, refs and flags don't count. */
function compareText(text: string, outline: string): Pick<Comparison, 'words' | 'lostWords'> {
  const content = outline
    .replace(FLAGS, '$1')
    .replace(/(?<=^ *heading \d )"((?:[^"\\\n]|\\.)*)"/gm, (_, quoted) => unquote(quoted))
    .replace(/(?<=\[e\d+\] )(?:value|text)="((?:[^"\\\n]|\\.)*)"/g, (_, quoted) => unquote(quoted))
    .replace(CONTROL, (_, _role, name = '') => ` ${unquote(name)} `);
  const [offered, words] = [wordsOf(content), wordsOf(text)];
  const supply = new Map<string, number>();
  for (const word of offered) supply.set(word, (supply.get(word) ?? 0) + 1);
  const take = (word: string) => {
    const left = supply.get(word) ?? 0;
    if (left > 0) supply.set(word, left - 1);
    return left > 0;
  };
  const lostWords = words.filter((word) => !take(word)).filter((word) => !partsOf(word, offered)?.every(take));
  return { words: words.length, lostWords };
}

/** In lower case, since the outline gives text as it is written, before any `text-transform`. */
function wordsOf(text: string): string[] {
  return text.toLowerCase().match(WORD) ?? [];
}

/** `innerText` glues neighbouring controls and floats into one word. These are the words in a row that spell it. */
function partsOf(glued: string, words: string[]): string[] | undefined {
  for (let start = 0; start < words.length; start++) {
    let [end, spelled] = [start, ''];
    while (end < words.length && glued.startsWith(spelled + words[end])) spelled += words[end++];
    if (spelled === glued && end > start + 1) return words.slice(start, end);
  }
  return undefined;
}
