import type { Recording } from '../../../protocol/owner/recording.ts';
import { placeholdersIn } from '../../../protocol/owner/recording.ts';
import { catalog } from '../../catalog/catalog.ts';
import type { Arguments } from '../../pipeline/arguments.ts';
import { runnableSteps } from '../runnable-steps.ts';
import { literal } from './format.ts';

/** Writes a recording as a script for `run_script`. What was typed becomes its arguments. */

const TYPED: Record<string, string> = { fill: 'value', type_text: 'text', paste: 'text' };

export function writeScript(recording: Recording): { code: string; problems: string[] } {
  runnableSteps(recording, catalog('all'));
  const defaults = new Map<string, string>();
  const argument = (selector: unknown, value: string) => {
    const words = String(selector ?? '').replace(
      /^text=|\b(input|textarea|select|name|id|type|data-testid|aria-label)\b(?=[[=#.])/g,
      '',
    );
    const stem = (words.match(/[a-z][a-z\d]*/gi) ?? ['text']).slice(-3).join('_').toLowerCase();
    let name = stem;
    for (let count = 2; defaults.has(name); count++) name = `${stem}_${count}`;
    defaults.set(name, value);
    return `given.${name}`;
  };
  const write = (args: Arguments, typed?: string): string => {
    const members = Object.entries(args).map(([key, value]) => {
      if (key === typed && typeof value === 'string') return `${key}: ${argument(args.selector, value)}`;
      if (key === 'fields' && Array.isArray(value))
        return `fields: [${value.map((field) => write(field, 'value')).join(', ')}]`;
      return literal({ [key]: value }).slice(2, -2);
    });
    return members.length > 0 ? `{ ${members.join(', ')} }` : '{}';
  };
  const lines: string[] = [];
  const known = new Set<number>();
  let current: number | undefined;
  for (const { tool, arguments: args, tab, popup } of recording.steps) {
    const opened = (given: string) => `tabs[${tab}] = (await browser.new_tab(${given})).text.split('\\n')[0];`;
    if (tool === 'new_tab') lines.push(opened(write(args)));
    else if (!known.has(tab))
      lines.push(popup ? `tabs[${tab}] = (await browser.list_tabs()).data.at(-1).id;` : opened(''));
    if (tool !== 'new_tab' && (known.has(tab) ? tab !== current : popup))
      lines.push(`await browser.switch_tab({ id: tabs[${tab}] });`);
    known.add(tab);
    current = tab;
    const { name, origin, ...rest } = args;
    if (tool === 'close_tab') lines.push(`await browser.close_tab({ id: tabs[${tab}] });`);
    else if (tool === 'call_page_tool') {
      const isIt = origin === undefined ? 'true' : `origin === ${literal(origin)}`;
      const id = `(await browser.list_page_tools(${literal({ name })})).data.find(({ origin }) => ${isIt})?.id`;
      lines.push(`await browser.call_page_tool({ id: ${id}, ...${write(rest)} });`);
    } else if (!/^(new|switch)_tab$/.test(tool)) lines.push(`await browser.${tool}(${write(args, TYPED[tool])});`);
  }
  const secrets = placeholdersIn(recording.steps).map(({ $secret }) => $secret);
  const head = [
    `// ${literal(recording.name)}`,
    ...recording.gaps.map((gap) => `// Not in the recording: ${literal(gap)}`),
    ...(defaults.size > 0 ? [`const given = { ...${literal(Object.fromEntries(defaults))}, ...args };`] : []),
    ...(secrets.length > 0
      ? [
          `for (const name of ${literal(secrets)}) if (args[name] === undefined) throw new Error('Give the argument ' + name + '.');`,
          'const secret = (name) => args[name];',
        ]
      : []),
    'const tabs = {};',
  ];
  return {
    code: [...head, ...lines].join('\n'),
    problems: recording.gaps.map((gap) => `Not in this recording: ${gap}.`),
  };
}
