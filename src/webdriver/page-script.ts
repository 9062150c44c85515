/** The few lines that WebDriver runs to reach the page script. Everything else about a page is in `src/page`. */
import { readFileSync } from 'node:fs';
import type { PageScriptAnswer } from '../engine/tab-backend.ts';
import { BRIDGE_KEY } from '../protocol/page/messages.ts';
import { bundlePath } from '../system/product.ts';

const BRIDGE = `window[Symbol.for('${BRIDGE_KEY}')]`;

const NOT_INSTALLED = 'not installed';
export const FRAME_ELEMENT = `return ${BRIDGE}?.frameElement(arguments[0]) ?? null`;
export const ELEMENT = `return ${BRIDGE}?.element(arguments[0]) ?? null`;
export const LEAVE = `${BRIDGE}?.leave(); return 1`;

let bundle: string | undefined;

/** `isEarly`: the engine runs it in every frame before the page's own scripts, and passes on what it hands over. */
export function pageBundle({ isEarly }: { isEarly: boolean }): string {
  bundle ??= readFileSync(bundlePath('page'), 'utf8');
  return `{ const IS_EARLY = ${isEarly}; ${bundle}\n}`;
}

/**
 * Answers the document's address, a line feed and the reply. The address comes from here because a page can put
 * its own object in the bridge's place, and cannot forge `location`.
 */
export function callScript(options: { install: boolean; isEarly: boolean; agentScript: string | undefined }): string {
  const script = options.agentScript === undefined ? '' : `, async () => {\n${options.agentScript}\n}`;
  return `if (${BRIDGE}?.document !== document) { ${options.install ? pageBundle(options) : `return '${NOT_INSTALLED}'`} }
return (async (reply, address) => (reply = await reply) && address + '\\n' + reply)(${BRIDGE}.call(arguments[0]${script}), location.href)`;
}

export function parseAnswer(text: unknown): PageScriptAnswer {
  if (typeof text !== 'string') return 'cut off';
  if (text === NOT_INSTALLED) return 'absent';
  const split = text.indexOf('\n');
  return { url: text.slice(0, split), reply: JSON.parse(text.slice(split + 1)) };
}
