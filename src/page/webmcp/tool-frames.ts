/** What this document's frames are allowed. A frame can't be trusted to say so itself, so the daemon asks its parent. */
import { parseUrl } from '../../common/address.ts';
import type { ToolFrame } from '../../protocol/page/tools.ts';
import { frameKeyOf } from '../dom/frames.ts';
import { queryAll } from '../dom/tree.ts';
import { registries } from './registry.ts';

const MAX_FRAMES = 50;

/** Hidden frames too: one that only offers tools has nothing to show. */
export function toolFrames(): ToolFrame[] {
  return (queryAll('iframe,frame') as HTMLIFrameElement[])
    .filter((frame) => frame.contentDocument || allowedOrigins(frame))
    .slice(0, MAX_FRAMES)
    .map((frame) => ({
      key: frameKeyOf(frame),
      allowed: allowedOrigins(frame),
      isOpaque: frame.hasAttribute('sandbox') && !frame.sandbox?.contains('allow-same-origin'),
    }));
}

function allowedOrigins(frame: HTMLIFrameElement): string[] | undefined {
  const directives = (frame.getAttribute('allow') ?? '').split(';').map((each) => each.trim().split(/\s+/));
  const list = directives.find(([feature]) => feature === 'tools')?.slice(1, 50);
  if (!list) return undefined;
  const source = /^https?:/.test(frame.src) && !frame.hasAttribute('srcdoc') ? frame.src : origin;
  const named: Record<string, string> = { "'src'": source, "'self'": origin };
  return (list.length > 0 ? list : ["'src'"]).flatMap((entry) =>
    entry === '*' ? entry : (parseUrl(named[entry] ?? entry)?.origin ?? []),
  );
}

export function mayHaveToolsInFrames(): boolean {
  const offersTools = (frame: HTMLIFrameElement) =>
    allowedOrigins(frame) || frame.contentDocument?.querySelector('form[toolname]');
  return (
    registries(window).some((peer) => peer.window !== window && peer.tools.size > 0) ||
    [...document.getElementsByTagName('iframe')].slice(0, MAX_FRAMES).some(offersTools)
  );
}
