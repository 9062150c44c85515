/** Writes WebKit's stacks readably, and leads them back to the source through the source maps that a site serves. */
import { AnyMap, originalPositionFor, type TraceMap } from '@jridgewell/trace-mapping';
import { messageOf } from '../../common/errors.ts';
import { maskUrls } from '../../common/redact.ts';
import { clip } from '../../common/text.ts';
import type { CallScope } from '../core/call-scope.ts';
import { fetchPublic } from '../core/public-fetch.ts';

const MAX_SCRIPTS = 20;
const MAX_BYTES = 50_000_000;
const MAX_READING_MS = 10_000;
const CALL = /^(?:([^@/]*)@)?(.+):(\d+):(\d+)$/;

/** A stack is resolved once, since a rebuilt script's map would give other lines. */
const resolved = new WeakMap<object, string>();

export class StackReader {
  /** For the agent: the maps that there are, and that could not be used. */
  readonly problems = new Set<string>();
  private readonly maps = new Map<string, TraceMap | undefined>();
  private readonly deadline = Date.now() + MAX_READING_MS;

  constructor(private readonly scope: CallScope) {}

  async read(entry: { stack?: string | undefined }): Promise<string | undefined> {
    if (!entry.stack || resolved.has(entry)) return resolved.get(entry);
    const lines: string[] = [];
    for (const line of entry.stack.split('\n')) lines.push(await this.readCall(line));
    const stack = maskUrls(lines.join('\n'));
    if (this.problems.size === 0) resolved.set(entry, stack);
    return stack;
  }

  private async readCall(text: string): Promise<string> {
    const [, name, script, line, column] = CALL.exec(text) ?? [];
    if (!script) return text;
    const map = await this.mapOf(script);
    // WebKit counts columns from 1, and source maps from 0.
    const place = { line: Math.max(Number(line), 1), column: Math.max(Number(column) - 1, 0) };
    const original = map && originalPositionFor(map, place);
    // A minified name would only mislead.
    if (original?.source) return `${clip(original.source, 500)}:${original.line}:${original.column + 1}`;
    return name ? `${name} (${script}:${line}:${column})` : `${script}:${line}:${column}`;
  }

  private async mapOf(script: string): Promise<TraceMap | undefined> {
    // A page is not fetched again for its inline scripts: that might repeat what its address does.
    const isScriptFile = /^https?:[^?#]*\.([cm]?[jt]sx?|vue|svelte)([?#]|$)/.test(script);
    if (!isScriptFile || this.maps.has(script)) return this.maps.get(script);
    try {
      this.maps.set(script, undefined);
      if (this.maps.size > MAX_SCRIPTS || Date.now() > this.deadline)
        throw new Error('too many scripts for one call; use filter');
      this.maps.set(script, await this.fetchMap(script));
    } catch (error) {
      this.scope.signal.throwIfAborted();
      const why = error instanceof SyntaxError ? 'its map is no JSON' : clip(messageOf(error), 100);
      this.problems.add(`No source map was used for ${clip(maskUrls(script), 200)} (${why}).`);
    }
    return this.maps.get(script);
  }

  private async fetchMap(script: string): Promise<TraceMap | undefined> {
    const { bytes, url, header } = await fetchPublic(script, MAX_BYTES, this.scope);
    const comment = [...bytes.toString().matchAll(/^\/\/[#@] sourceMappingURL=(\S+)/gm)].at(-1)?.[1];
    const name = header('sourcemap') ?? header('x-sourcemap') ?? comment;
    if (!name) return undefined;
    const map = await fetchPublic(new URL(name, url).href, MAX_BYTES, this.scope);
    const base = map.url.protocol === 'data:' ? url : map.url;
    return new AnyMap(map.bytes.toString().replace(/^\)\]\}'.*\n/, ''), base.href);
  }
}
