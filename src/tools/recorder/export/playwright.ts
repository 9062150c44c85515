import { presetNamed } from '../../../browser/navigation/devices.ts';
import { addressOf, CHECK_KEPT, commonSteps, keysOf, on, READ_VALUE, SUBMIT_FORM, scriptOf } from './common-steps.ts';
import { call, type Format, literal, NotExportable, only, SECRET_HELPER, typedBy } from './format.ts';

const focus = (selector: unknown) => (selector === undefined ? [] : [call(`${on(selector)}.focus`)]);

export const playwright: Format = {
  head: `// Run it with: npx playwright test --browser=webkit <this file>
import { expect, test } from '@playwright/test';

let page;`,
  opening: (name) => `test(${name}, async ({ context }) => {\n  const tabs = {};`,
  answersAhead: true,
  turnTo(tab, how) {
    if (how === 'known') return `page = tabs[${tab}];`;
    return `page = tabs[${tab}] = await ${how === 'new' ? 'context.newPage()' : 'popupBeside(context, tabs)'};`;
  },
  steps: {
    ...commonSteps('page.url()'),
    navigate: ({ url }) => call('page.goto', addressOf(url)),
    new_tab: only(['url'], ({ url }) => (url === undefined ? [] : call('page.goto', addressOf(url)))),
    close_tab: () => call('page.close'),
    back: () => call('page.goBack'),
    forward: () => call('page.goForward'),
    reload: () => call('page.reload'),
    click: only(
      ['selector', 'button', 'count', 'modifiers', 'hold_ms'],
      ({ selector, button, count, modifiers, hold_ms }) => {
        const held = modifiers && keysOf({ key: 'a', modifiers }).slice(0, -1);
        return call(`${on(selector)}.click`, { button, clickCount: count, modifiers: held, delay: hold_ms });
      },
    ),
    hover: only(['selector'], ({ selector }) => call(`${on(selector)}.hover`)),
    drag: only(['from', 'to'], ({ from, to }) => `await ${on(from)}.dragTo(${on(to)});`),
    scroll: only(['selector'], ({ selector }) => call(`${on(selector)}.scrollIntoViewIfNeeded`)),
    type_text: (args) => [
      ...focus(args.selector),
      ...(args.selector === undefined ? [] : [call('page.keyboard.press', 'End')]),
      call('page.keyboard.type', typedBy(args)),
    ],
    press_key: (args) => [...focus(args.selector), call('page.keyboard.press', keysOf(args).join('+'))],
    upload_file: ({ selector, path, paths }) => call(`${on(selector)}.setInputFiles`, paths ?? path),
    eval_js: only(['script'], ({ script }) => call('page.evaluate', scriptOf(script))),
    resize: ({ width, height }) => call('page.setViewportSize', { width, height }),
    dialog: only(['action', 'prompt_text', 'apply_to'], ({ action, prompt_text: text, apply_to }) => {
      const answer = action === 'accept' ? `accept(${text === undefined ? '' : literal(text)})` : 'dismiss()';
      return `page.${apply_to === 'all' ? 'on' : 'once'}('dialog', (dialog) => dialog.${answer});`;
    }),
    emulate: only(
      ['width', 'height', 'device', 'color_scheme', 'reduced_motion', 'offline', 'latitude', 'longitude'],
      (args) => {
        const { viewport } = args.device === undefined ? { viewport: undefined } : presetNamed(String(args.device));
        const {
          width = viewport?.width,
          height = viewport?.height,
          color_scheme: colorScheme,
          reduced_motion: isReduced,
          latitude,
          longitude,
        } = args;
        if ((width === undefined) !== (height === undefined)) throw new NotExportable('only one of width and height');
        const reducedMotion = isReduced === undefined ? undefined : isReduced ? 'reduce' : 'no-preference';
        return [
          width !== undefined && call('page.setViewportSize', { width, height }),
          (colorScheme ?? reducedMotion) !== undefined && call('page.emulateMedia', { colorScheme, reducedMotion }),
          args.offline !== undefined && call('context.setOffline', args.offline),
          latitude !== undefined && call('context.grantPermissions', ['geolocation']),
          latitude !== undefined && call('context.setGeolocation', { latitude, longitude }),
        ].filter((line) => typeof line === 'string');
      },
    ),
  },
  helpers: {
    eventually: `function eventually(read, wanted, timeout = 10_000) {
  return expect.poll(read, { timeout, message: String(read) }).toEqual(wanted);
}`,
    visibleMatches: `async function visibleMatches(selector) {
  const inFrames = page.frames().map((frame) => frame.locator(selector).filter({ visible: true }).all().catch(() => []));
  return (await Promise.all(inFrames)).flat();
}`,
    find: `/** Looks in every frame, as the recording's selectors do. */
async function find(selector) {
  await expect.poll(() => countVisible(selector), { message: selector, timeout: 10_000 }).toBe(1);
  return (await visibleMatches(selector))[0];
}`,
    countVisible: `async function countVisible(selector) {
  return (await visibleMatches(selector)).length;
}`,
    showsText: String.raw`async function showsText(text) {
  const fold = (words) => words.replace(/\s+/g, ' ').toLowerCase();
  const texts = await Promise.all(page.frames().map((frame) => frame.evaluate('document.body.innerText').catch(() => '')));
  return fold(texts.join(' ')).includes(fold(text)) || (await page.getByText(text).filter({ visible: true }).count()) > 0;
}`,
    fieldValue: `async function fieldValue(selector, wanted) {
  return (await find(selector)).evaluate(${READ_VALUE}, wanted);
}`,
    fill: `async function fill(selector, value) {
  const field = await find(selector);
  const type = await field.evaluate((element) => (element.control ?? element).type);
  if (type === 'select-one') await field.selectOption(value);
  else if (type === 'select-multiple') await field.selectOption(value.split(', '));
  else if (type === 'checkbox' || type === 'radio') await field.setChecked(JSON.parse(value));
  else await field.fill(value);
  // A page may leave as soon as it has the value.
  const kept = await field.evaluate(${READ_VALUE}, value, { timeout: 1000 }).catch(() => value);
  ${CHECK_KEPT}
}`,
    submit: `async function submit(selector) {
  await (await find(selector)).evaluate(${SUBMIT_FORM});
}`,
    popupBeside: `async function popupBeside(context, tabs) {
  const look = () => context.pages().find((each) => !Object.values(tabs).includes(each));
  await expect.poll(look, { message: 'a popup' }).toBeDefined();
  return look();
}`,
    mock: String.raw`async function mock({ url, method, fail, delay = 0, times = Infinity, ...response }) {
  const pattern = new RegExp('^' + url.replace(/[^\w*]/g, '\\$&').replaceAll('*', '.*') + '$');
  await page.route((address) => pattern.test(url.startsWith('/') ? address.pathname + address.search : address.href), async (route) => {
    const request = route.request();
    const applies = /^(fetch|xhr)$/.test(request.resourceType()) && request.method() === (method ?? request.method());
    if (!applies || times-- <= 0) return route.fallback();
    await new Promise((resolve) => setTimeout(resolve, delay));
    await (fail ? route.abort() : route.fulfill(response));
  });
}`,
    clearMocks: `async function clearMocks(url) {
  if (url) throw new Error('Only all mocks at once can be cleared here.');
  await page.unrouteAll();
}`,
    secret: SECRET_HELPER,
  },
};
