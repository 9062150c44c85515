import { presetNamed } from '../../../browser/navigation/devices.ts';
import { addressOf, CHECK_KEPT, commonSteps, keysOf, on, READ_VALUE, SUBMIT_FORM, scriptOf } from './common-steps.ts';
import { call, type Format, NotExportable, only, SECRET_HELPER, typedBy } from './format.ts';

const focus = (selector: unknown) => (selector === undefined ? [] : [call('focus', selector)]);

export const webdriverio: Format = {
  head: `// Start a driver, such as "safaridriver --port 4444", and run: node --test <this file>
// WEBDRIVER_URL and BROWSER_NAME choose another driver and browser.
import assert from 'node:assert/strict';
import { after, before, test } from 'node:test';
import { remote } from 'webdriverio';

let browser;
/** Scripts that each document needs. Plain WebDriver can bring them only after the page's own first ones. */
const preparations = new Map();

before(async () => {
  const { protocol, hostname, port, pathname } = new URL(process.env.WEBDRIVER_URL ?? 'http://127.0.0.1:4444');
  const browserName = process.env.BROWSER_NAME ?? (process.platform === 'darwin' ? 'safari' : 'MiniBrowser');
  browser = await remote({
    protocol: protocol.slice(0, -1),
    hostname,
    port: Number(port) || undefined,
    path: pathname,
    logLevel: 'silent',
    capabilities: { browserName, unhandledPromptBehavior: 'ignore', 'wdio:enforceWebDriverClassic': true },
  });
});
after(() => browser?.deleteSession());`,
  opening: (name) => `test(${name}, async () => {\n  const tabs = {};`,
  answersAhead: false,
  turnTo(tab, how) {
    return how === 'known'
      ? `await browser.switchToWindow(tabs[${tab}]);`
      : `tabs[${tab}] = await ${how === 'new' ? 'openTab' : 'turnToPopup'}(tabs);`;
  },
  steps: {
    ...commonSteps('await browser.getUrl()'),
    navigate: ({ url }) => call('browser.navigateTo', addressOf(url)),
    new_tab: only(['url'], ({ url }) => (url === undefined ? [] : call('browser.navigateTo', addressOf(url)))),
    close_tab: () => call('browser.closeWindow'),
    back: () => call('browser.back'),
    forward: () => call('browser.forward'),
    reload: () => call('browser.refresh'),
    click: only(['selector', 'button', 'count'], ({ selector, button, count = 1 }) => {
      if (count !== 1 && (count !== 2 || button)) throw new NotExportable('that count of clicks');
      return count === 2 ? call(`${on(selector)}.doubleClick`) : call(`${on(selector)}.click`, { button });
    }),
    hover: only(['selector'], ({ selector }) => call(`${on(selector)}.moveTo`)),
    drag: only(['from', 'to'], ({ from, to }) => `await ${on(from)}.dragAndDrop(${on(to)});`),
    scroll: only(['selector'], ({ selector }) => call(`${on(selector)}.scrollIntoView`)),
    type_text: (args) => call(`${on(args.selector ?? ':focus')}.addValue`, typedBy(args)),
    press_key: (args) => [...focus(args.selector), call('browser.keys', keysOf(args))],
    upload_file: ({ selector, path, paths = [path] }) =>
      call(`${on(selector)}.addValue`, (paths as string[]).join('\n')),
    eval_js: only(['script'], ({ script }) => [
      call('browser.switchFrame', null),
      call('browser.execute', `return ${scriptOf(script)}`),
    ]),
    resize: ({ width, height }) => call('resizeViewport', width, height),
    dialog: only(['action', 'prompt_text', 'apply_to'], ({ action, prompt_text: text, apply_to }) => {
      if (apply_to === 'all') throw new NotExportable('an answer for all dialogs');
      return call('answerDialog', action, text);
    }),
    emulate: only(['width', 'height', 'device', 'color_scheme'], (args) => {
      const { viewport } = args.device === undefined ? { viewport: undefined } : presetNamed(String(args.device));
      const { width = viewport?.width, height = viewport?.height, color_scheme: scheme } = args;
      return [
        ...((width ?? height) ? [call('resizeViewport', width, height)] : []),
        ...(scheme ? [call('useColorScheme', scheme)] : []),
      ];
    }),
  },
  helpers: {
    eventually: `async function eventually(read, wanted, timeout = 10_000) {
  const deadline = Date.now() + timeout;
  for (;;) {
    const actual = await read().catch((error) => error);
    if (actual === wanted) return;
    if (Date.now() > deadline) assert.fail(\`\${read} gave \${actual}, not \${wanted}\`);
    await browser.pause(100);
  }
}`,
    inEachFrame: `/** Stays in the frame where \`visit\` gives true. */
async function inEachFrame(visit, isTop = true) {
  if (isTop) await browser.switchFrame(null);
  for (const [script, value] of preparations) await browser.execute(script, value);
  if (await visit()) return true;
  for (const frame of await browser.findElements('css selector', 'iframe, frame')) {
    await browser.switchToFrame(frame);
    if (await inEachFrame(visit, false)) return true;
    await browser.switchToParentFrame();
  }
  return false;
}`,
    visibleMatches: String.raw`/** Takes CSS, text=… or xpath=…, and looks into open shadow roots too. */
function visibleMatches(selector, prefersWhole = false) {
  return browser.execute((selector, prefersWhole) => {
    const [, kind = /^\(*\/\//.test(selector) ? 'xpath' : 'css', query = selector] = /^(css|text|xpath)=(.*)$/s.exec(selector) ?? [];
    const within = (root) => [...root.querySelectorAll('*')].flatMap((each) => [each, ...(each.shadowRoot ? within(each.shadowRoot) : [])]);
    const isVisible = (each) => each.getClientRects().length > 0 && getComputedStyle(each).visibility === 'visible';
    if (kind === 'css') return within(document).filter((each) => each.matches(query) && isVisible(each));
    if (kind === 'xpath') {
      const found = document.evaluate(query, document, null, XPathResult.ORDERED_NODE_SNAPSHOT_TYPE);
      return Array.from({ length: found.snapshotLength }, (_, index) => found.snapshotItem(index)).filter(isVisible);
    }
    const exact = /^(["'])(.+)\1$/s.exec(query)?.[2];
    const textOf = (each) => (each.matches('[type=submit], [type=button]') && each.localName === 'input' ? each.value : each.textContent).replace(/\s+/g, ' ').trim();
    const all = within(document).filter((each) => isVisible(each) && (exact ? textOf(each) === exact : textOf(each).toLowerCase().includes(query.toLowerCase())));
    const innermost = all.filter((each) => !all.some((other) => other !== each && each.contains(other)));
    const isWhole = (each) => textOf(each).toLowerCase() === query.toLowerCase();
    return prefersWhole && innermost.some(isWhole) ? innermost.filter(isWhole) : innermost;
  }, selector, prefersWhole);
}`,
    find: `/** Looks in every frame, as the recording's selectors do. */
async function find(selector, { mayBeDisabled = false } = {}) {
  let matches;
  const look = async () => (matches = await visibleMatches(selector, true)).length > 0;
  await browser.waitUntil(() => inEachFrame(look), { timeout: 10_000, timeoutMsg: \`Nothing matches \${selector}\` });
  assert.equal(matches.length, 1, \`Several elements match \${selector}\`);
  const element = await browser.$(matches[0]);
  if (!mayBeDisabled) await element.waitForEnabled();
  return element;
}`,
    countVisible: `async function countVisible(selector) {
  let count = 0;
  await inEachFrame(async () => void (count += (await visibleMatches(selector)).length));
  return count;
}`,
    showsText: String.raw`function showsText(text) {
  const fold = (words) => words.replace(/\s+/g, ' ').toLowerCase();
  return inEachFrame(async () => fold(await browser.$('body').getText()).includes(fold(text)));
}`,
    fieldValue: `async function fieldValue(selector, wanted) {
  return browser.execute(${READ_VALUE}, await find(selector, { mayBeDisabled: true }), wanted);
}`,
    focus: `async function focus(selector) {
  await browser.execute((element) => element.focus(), await find(selector));
}`,
    fill: `async function fill(selector, value) {
  const field = await browser.$(await browser.execute((element) => element.control ?? element, await find(selector)));
  await enter(field, value);
  // A page may leave as soon as it has the value.
  const kept = await browser.execute(${READ_VALUE}, field, value).catch(() => value);
  ${CHECK_KEPT}
}

async function enter(field, value) {
  const type = await field.getProperty('type');
  if (type === 'checkbox' || type === 'radio') return (await field.isSelected()) === JSON.parse(value) || field.click();
  if (!/^(select|date|time|month|week|color|range)/.test(type)) {
    // In a frame of another origin, WebKit gives a field the focus only after a click.
    await field.click();
    return field.setValue(value);
  }
  await browser.execute((field, value) => {
    const names = field.multiple ? value.split(', ') : [value];
    const chosen = field.options && names.map((name) => [...field.options].find(({ label }) => label === name) ?? [...field.options].find((each) => each.value === name));
    if (chosen?.some((option) => !option || option.matches(':disabled'))) throw new Error('That option cannot be chosen.');
    if (chosen) for (const option of field.options) option.selected = chosen.includes(option);
    else Reflect.set(HTMLInputElement.prototype, 'value', value, field);
    for (const type of ['input', 'change']) field.dispatchEvent(new Event(type, { bubbles: true }));
  }, field, value);
}`,
    submit: `async function submit(selector) {
  await browser.execute(${SUBMIT_FORM}, await find(selector));
}`,
    answerDialog: `async function answerDialog(action, text) {
  await browser.waitUntil(() => browser.getAlertText().then(() => true, () => false), { timeoutMsg: 'The page showed no dialog' });
  if (text !== undefined) await browser.sendAlertText(text);
  await (action === 'accept' ? browser.acceptAlert() : browser.dismissAlert());
}`,
    openTab: `async function openTab(tabs) {
  const isFirst = Object.keys(tabs).length === 0;
  if (!isFirst) await browser.switchToWindow((await browser.createWindow('window')).handle);
  return browser.getWindowHandle();
}`,
    turnToPopup: `async function turnToPopup(tabs) {
  const look = async () => (await browser.getWindowHandles()).find((handle) => !Object.values(tabs).includes(handle));
  await browser.switchToWindow(await browser.waitUntil(look, { timeoutMsg: 'The page opened no popup' }));
  return browser.getWindowHandle();
}`,
    resizeViewport: `async function resizeViewport(width, height) {
  await browser.switchFrame(null);
  const [inner, outer] = [await browser.execute(() => [innerWidth, innerHeight]), await browser.getWindowRect()];
  await browser.setWindowSize(outer.width + (width ?? inner[0]) - inner[0], outer.height + (height ?? inner[1]) - inner[1]);
}`,
    useColorScheme: String.raw`/** Reaches the media queries of the page's own style sheets, and no script. */
async function useColorScheme(scheme) {
  preparations.set(rewriteColorQueries, scheme);
  await inEachFrame(() => false);
}

function rewriteColorQueries(scheme) {
  const visit = (rule) => {
    const query = (rule.ownQuery ??= rule.media?.mediaText);
    if (query) rule.media.mediaText = query.replace(/\(prefers-color-scheme: (\w+)\)/g, (_, wanted) => (wanted === scheme ? '(min-width: 0)' : '(max-width: 0)'));
    if (!rule.href || rule.href.startsWith(origin)) [...(rule.cssRules ?? [])].forEach(visit);
  };
  [...document.styleSheets].forEach(visit);
}`,
    mock: String.raw`async function mock(rule) {
  preparations.set(answerRequests, [{ ...rule, id: Math.random(), since: Date.now() }, ...(preparations.get(answerRequests) ?? [])]);
  await inEachFrame(() => false);
}

function answerRequests(rules) {
  const isInstalled = 'mockRules' in window;
  window.mockRules = rules;
  if (isInstalled) return;
  // The count outlasts a load.
  const countUse = (id) => (sessionStorage[id] = Number(sessionStorage[id] ?? 0) + 1);
  const ruleFor = (method, address, isLate = false) => {
    const { href, pathname, search } = new URL(address, document.baseURI);
    return window.mockRules.find(({ id, url, times = Infinity, ...rule }) => {
      const pattern = new RegExp('^' + url.replace(/[^\w*]/g, '\\$&').replaceAll('*', '.*') + '$');
      const applies = pattern.test(url.startsWith('/') ? pathname + search : href) && (isLate ? rule.since < performance.timeOrigin : (rule.method ?? method) === method);
      return applies && (times === Infinity || countUse(id) <= times);
    });
  };
  const missed = performance.getEntriesByType('resource').find(({ initiatorType, name }) => /fetch|xmlhttp/.test(initiatorType) && ruleFor('', name, true));
  if (missed) {
    delete window.mockRules;
    throw new Error(missed.name + ' reached the real server before the mock was in place.');
  }
  const { fetch } = window;
  window.fetch = async (input, init) => {
    const rule = ruleFor((init?.method ?? input.method ?? 'GET').toUpperCase(), input.url ?? input);
    if (!rule) return fetch(input, init);
    await new Promise((resolve) => setTimeout(resolve, rule.delay));
    if (rule.fail) throw new TypeError('Load failed');
    return new Response(rule.body || null, rule);
  };
  const { open } = XMLHttpRequest.prototype;
  XMLHttpRequest.prototype.open = function (method, address, ...rest) {
    open.call(this, method, address, ...rest);
    const rule = ruleFor(method.toUpperCase(), address);
    if (!rule) return;
    this.send = () => setTimeout(() => {
      const { status = 0, body = '', headers = {} } = rule;
      const response = this.responseType === 'json' ? JSON.parse(body || 'null') : body;
      const members = { readyState: 4, status, response, responseText: body, getResponseHeader: (name) => headers[name.toLowerCase()] ?? null };
      for (const [name, value] of Object.entries(members)) Object.defineProperty(this, name, { value });
      for (const type of ['readystatechange', rule.fail ? 'error' : 'load', 'loadend']) this.dispatchEvent(new ProgressEvent(type));
    }, rule.delay);
  };
}`,
    clearMocks: `async function clearMocks(url) {
  for (const [script, rules] of preparations)
    if (Array.isArray(rules)) preparations.set(script, rules.filter((rule) => url && rule.url !== url));
  await inEachFrame(() => false);
}`,
    secret: SECRET_HELPER,
  },
};
