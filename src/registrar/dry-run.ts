import { createTwoFilesPatch, FILE_HEADERS_ONLY } from 'diff';
import { MASK, maskBody, maskUrls } from '../common/redact.ts';

/** A diff that holds neither the token nor a neighbour's secrets: no context, and of a shared line only what changes. */
export function describeChange(path: string, before: string, after: string): string {
  if (before === after) return 'nothing would change';
  const masked = (text: string) => text.replace(/Bearer [^\s"']+/g, `Bearer ${MASK}`).replaceAll('\r\n', '\n');
  if (masked(before) === masked(after)) return 'would get the current token';
  const [old, fresh] = withoutSharedEnds(masked(before), masked(after));
  const patch = createTwoFilesPatch(path, path, old, fresh, '', '', { context: 0, headerOptions: FILE_HEADERS_ONLY });
  return `would change\n${maskUrls(maskBody(patch)).trimEnd()}`;
}

/** Puts an ellipsis for the unchanged start of the first changed line, and for the unchanged end of the last. */
function withoutSharedEnds(a: string, b: string): [string, string] {
  const shortest = Math.min(a.length, b.length);
  let start = 0;
  while (start < shortest && a[start] === b[start]) start++;
  let end = 0;
  while (start + end < shortest && a.at(-1 - end) === b.at(-1 - end)) end++;
  const elide = (part: string) => (/^[\s{}[\],]*$/.test(part) ? part : '…');
  const lineStart = a.slice(0, start).lastIndexOf('\n') + 1;
  const head = a.slice(0, lineStart) + elide(a.slice(lineStart, start));
  const tail = a.slice(a.length - end).replace(/^.*/, elide);
  return [head + a.slice(start, a.length - end) + tail, head + b.slice(start, b.length - end) + tail];
}
