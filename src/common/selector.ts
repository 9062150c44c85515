import { ToolError } from './errors.ts';

export type Selector = { kind: 'ref'; ref: number } | { kind: 'css' | 'xpath'; query: string } | TextSelector;
export interface TextSelector {
  kind: 'text';
  query: string;
  exact: boolean;
}

export function parseSelector(input: string): Selector {
  const text = input.trim();
  const ref = /^(?:e(\d{1,15})|\[e(\d{1,15})\])$/.exec(text);
  if (ref) return { kind: 'ref', ref: Number(ref[1] ?? ref[2]) };
  const [, kind = /^\(*\/\//.test(text) ? 'xpath' : 'css', rest = text] = /^(text|xpath|css)=(.*)$/s.exec(text) ?? [];
  const query = rest.trim();
  if (!query)
    throw new ToolError('invalid_argument', 'The selector is empty. Give a ref (e12), CSS, text=… or xpath=….');
  if (kind !== 'text') return { kind: kind === 'xpath' ? 'xpath' : 'css', query };
  const quoted = /^(["'])(.+)\1$/s.exec(query)?.[2];
  return { kind, query: quoted ?? query, exact: quoted !== undefined };
}
