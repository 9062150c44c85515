import { execFileSync } from 'node:child_process';
import { afterEach, expect, test } from 'vitest';
import { useBrowser } from '../../support/browser.ts';
import { hasOwnWindow } from '../../support/engine.ts';

const t = useBrowser();
const emulate = (args) => t.agent.json('emulate', args);
afterEach(() => emulate({ reset: true }));

test('a colour scheme and reduced motion reach style sheets of every kind, matchMedia and later loads', async () => {
  const { agent, site } = t;
  const dark = (rule) => `@media screen and (prefers-color-scheme:dark) { ${rule} }`;
  const css = { 'content-type': 'text/css' };
  const far = site.crossOrigin(site.file('/far.css', dark('u { order: 1 }'), css));
  await t.open(`<meta name=color-scheme content="light dark"><link rel=stylesheet href=${far}>
    <link rel=stylesheet media="(prefers-color-scheme: dark)" href=${site.file('/b.css', 'b { order: 1 }', css)}>
    <style>@import "${site.file('/i.css', dark('i { order: 1 }'), css)}"; @media not (prefers-reduced-motion: no-preference) { s { order: 1 } }</style>
    <b>b</b><i>i</i><s>s</s><q>q</q><script>first = matchMedia('(prefers-color-scheme: dark)').matches</script>`);
  const state = () =>
    agent.evaluate(
      `[['b', 'i', 's'].map((tag) => getComputedStyle(document.querySelector(tag)).order).join(''), getComputedStyle(document.body).color, matchMedia('(prefers-color-scheme: dark)').matches]`,
    );
  await agent.evaluate(
    `void (matchMedia('(prefers-color-scheme: dark)').onchange = ({ matches }) => (window.told = matches))`,
  );
  const { unsupported, ...held } = await emulate({ color_scheme: 'dark', reduced_motion: true });
  expect(held).toMatchObject({ color_scheme: 'dark', reduced_motion: true });
  expect(unsupported.join()).toContain('1 style sheet of another origin');
  expect([await state(), await agent.evaluate('told')]).toEqual([['111', 'rgb(255, 255, 255)', true], true]);
  await agent.evaluate(
    `document.head.appendChild(document.createElement('style')).sheet.insertRule('${dark('q { order: 7 }')}')`,
  );
  expect((await agent.json('get_element', { selector: 'q', styles: ['order'] })).styles).toEqual({ order: '7' });

  const { notes } = await agent.result('reload');
  expect(await state()).toEqual(['111', 'rgb(255, 255, 255)', true]);
  if (hasOwnWindow) expect(await agent.evaluate('first')).toBe(true);
  else expect(notes).toContain("only after the page's first scripts");
  await emulate({ reset: true });
  expect(await state()).toEqual(['000', 'rgb(0, 0, 0)', false]);
});

test.for(['America/New_York', 'Asia/Kathmandu'])(
  'dates in %s are those of a machine that is set to it',
  async (timezone) => {
    const dates = `[new Date(0), new Date(2024, 2, 10, 2, 30), new Date(2024, 10, 3, 1, 30), new Date('2024-07-01T12:00'), new Date('2024-07-01'),
    new Date('2024-07-01T12:00+02:00'), new Date('Jul 4 2024 9:00 pm'), new Date(new Date(1e12).setMonth(0, 31))]
    .map((date) => [date.getTime(), date.getHours(), date.getDay(), date.getTimezoneOffset(), date.toString().split(' (')[0], date.toLocaleString()].join())`;
    const env = { TZ: timezone, LC_ALL: 'de_DE' };
    const expected = JSON.parse(execFileSync(process.execPath, ['-p', `JSON.stringify(${dates})`], { env }).toString());
    await t.open('Dates');
    await emulate({ timezone, locale: 'de_de' });
    expect(await t.agent.evaluate(dates)).toEqual(expected);
    expect(
      await t.agent.evaluate(
        '[navigator.language, (1234.5).toLocaleString(), new Intl.NumberFormat("en").format(1e3)]',
      ),
    ).toEqual(['de-DE', '1.234,5', '1,000']);
  },
);

test('a device and a position take effect or are named, and bad values change nothing', async () => {
  const { agent } = t;
  await t.open('<div style="height: 100vh; width: 100vw">Device</div>');
  const before = await emulate({});
  const phone = await emulate({ device: 'iphone se', latitude: 0, longitude: 13.4 });
  expect(phone).toMatchObject({ device: 'iPhone SE', user_agent: expect.stringContaining('iPhone'), latitude: 0 });
  expect([phone.width === 375, phone.unsupported.join().includes('size: ')]).toEqual([hasOwnWindow, !hasOwnWindow]);
  const place =
    'await new Promise((tell) => navigator.geolocation.getCurrentPosition(({ coords }) => tell(coords.longitude)))';
  expect(await agent.evaluate(`[screen.width, matchMedia('(hover: hover)').matches, ${place}]`)).toEqual([
    375,
    false,
    13.4,
  ]);
  for (const args of [{ timezone: 'Mars/Base' }, { locale: '!' }, { latitude: 1 }, { device: 'Pixel' }])
    expect(await agent.error('emulate', { ...args, color_scheme: 'dark' })).toMatch(/^invalid_argument/);
  expect(await emulate({})).toEqual({ ...phone, unsupported: expect.anything() });
  expect(await emulate({ reset: true })).toEqual(before);
});
