/** No sequence of calls leaves a button or a modifier down, whether it ends well, in an error or cancelled. */
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { useBrowser } from '../../support/browser.ts';

const browser = useBrowser();
const SEED = Number(process.env.SEED ?? 16);
const RUNS = Number(process.env.RUNS ?? 6);

const PAGE = `<style>body > * { display: block; margin: 8px; width: 200px; height: 40px }</style>
  <button id=plain>Plain</button><input id=field><p id=text>Some words here</p><div id=card draggable=true>Card</div>
  <div id=lane ondragover="return false" ondrop="return false">Lane</div>
  <button id=asks onpointerdown="confirm('Sure?')" onkeydown="event.key == 'a' && confirm('Sure?')">Asks</button>
  <button id=vanishes onmousedown="this.hidden = true; setTimeout(() => this.hidden = false, 50)" style="display: revert">Vanishes</button>
  <script>log = [];
  for (const type of ['pointerdown', 'mousedown', 'pointerup', 'mouseup', 'click', 'auxclick', 'dblclick', 'contextmenu', 'keydown', 'keyup'])
    for (const element of [plain, field]) element.addEventListener(type, (event) => log.push([type, element.id, event.key, event.button,
      event.buttons, event.detail, event.ctrlKey, event.shiftKey, event.altKey, event.metaKey].join()))</script>`;

const selector = fc.constantFrom('#plain', '#field', '#text', '#card', '#lane', '#asks', '#vanishes', 'e999999');
const modifiers = fc.subarray(['ctrl', 'shift', 'alt', 'meta']);
const point = fc.record({ x: fc.integer({ min: 0, max: 60 }), y: fc.integer({ min: 0, max: 39 }) });
const button = fc.constantFrom('left', 'middle', 'right');
const holdMs = fc.constantFrom(0, 150);
const call = (name, shape) => fc.record({ name: fc.constant(name), arguments: fc.record(shape) });
const step = fc.record({
  cancelAfterMs: fc.option(fc.integer({ min: 1, max: 250 }), { freq: 3 }),
  call: fc.oneof(
    call('click', { selector, modifiers, button, count: fc.integer({ min: 1, max: 2 }) }),
    call('click', { selector, modifiers, button, hold_ms: holdMs }),
    call('hover', { selector }),
    call('drag', { from: selector, to: selector, hold_ms: holdMs }),
    call('drag', { from: selector, path: fc.array(point, { minLength: 2, maxLength: 3 }) }),
    call('press_key', { selector, modifiers, key: fc.constantFrom('a', 'Tab', 'Shift', 'ArrowLeft', 'Escape') }),
    call('type_text', { selector, text: fc.constantFrom('Ab!', 'banana') }),
    call('select_text', { text: fc.constant('words') }),
    call('scroll', { selector, dy: fc.constant(100) }),
  ),
});

async function run({ call, cancelAfterMs }) {
  const { agent } = browser;
  const signal = cancelAfterMs ? AbortSignal.timeout(cancelAfterMs) : undefined;
  await agent.client.callTool(call, undefined, { signal }).catch((error) => signal?.aborted || Promise.reject(error));
  // A call that acts waits for its turn, and so for the cancelled one to end.
  while ((await agent.result('scroll', { y: 0 })).text.includes('dialog'))
    await agent.result('dialog', { action: 'dismiss' });
}

async function eventsOfPlainInput() {
  const { agent } = browser;
  await agent.evaluate('log.length = 0');
  await agent.call('click', { selector: '#plain' });
  await agent.call('type_text', { selector: '#field', text: 'aB' });
  return agent.evaluate('log');
}

test('after any sequence, a click and a key give the events that they gave at first', {
  timeout: RUNS * 30_000,
}, async () => {
  await browser.open(PAGE);
  const atFirst = await eventsOfPlainInput();
  expect(atFirst.slice(0, 5).map((event) => event.split(',')[0])).toEqual([
    'pointerdown',
    'mousedown',
    'pointerup',
    'mouseup',
    'click',
  ]);
  const holds = async (steps) => {
    for (const each of steps) await run(each);
    expect(await eventsOfPlainInput()).toEqual(atFirst);
  };
  const stoppedByDialog = (name, args) => [[{ call: { name, arguments: args }, cancelAfterMs: null }]];
  const examples = [
    stoppedByDialog('click', { selector: '#asks', modifiers: ['ctrl'] }),
    stoppedByDialog('click', { selector: '#asks', hold_ms: 100 }),
    stoppedByDialog('drag', { from: '#asks', to: '#lane' }),
    stoppedByDialog('press_key', { selector: '#asks', key: 'Control+a' }),
  ];
  const sequences = fc.array(step, { minLength: 3, maxLength: 6 });
  // A failure may have spoilt the browser, so there is no use in shrinking it.
  await fc.assert(fc.asyncProperty(sequences, holds), {
    seed: SEED,
    numRuns: RUNS + examples.length,
    examples,
    endOnFailure: true,
  });
});
