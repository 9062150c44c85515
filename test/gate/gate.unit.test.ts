import { describe, expect, test } from 'vitest';
import { fakeDaemon, resumeId } from '../support/fake-daemon.ts';

const SCRIPT = { script: 'pay()' };
const ASK = { permissions: { eval: 'ask' } };

test.for([
  ['the general rule', { permissions: { eval: 'deny' } }, /^denied: .*permissions\.eval/],
  ["the site's rule, over the general one", { sites: { 'shop.example': { eval: 'deny' } } }, /^denied: .*sites\.shop/],
  ["the site's rule, over --allow", { allow: ['eval'], sites: { 'shop.example': { eval: 'deny' } } }, /^denied: /],
  ['a block', { blocked_origins: ['shop.example'] }, /^denied: .*blocked_origins/],
  ['a list that leaves the site out', { allowed_origins: ['other.example'] }, /^denied: .*allowed_origins/],
  ['a rule that asks', ASK, /^approval_pending: .*eval on https:\/\/shop\.example/],
  ['a sensitive site', { sensitive_sites: ['shop.example'] }, /^approval_pending: .*sensitive/],
])('nothing reaches the page past %s', async ([, settings, refusal]) => {
  const { call, page } = await fakeDaemon(settings);
  expect(await call('eval_js', SCRIPT)).toMatch(refusal);
  expect(page.scripts).toEqual([]);
});

test.for([
  ['by default', {}],
  ["by the site's rule", { permissions: { eval: 'deny' }, sites: { 'shop.example': { eval: 'allow' } } }],
  ['beside a rule for another site', { sites: { 'other.example': { eval: 'deny' } } }],
])('a script runs %s', async ([, settings]) => {
  const { call } = await fakeDaemon(settings);
  expect(await call('eval_js', SCRIPT)).toBe('result 1');
});

test("the daemon's own address is out of reach", async () => {
  const { call, page } = await fakeDaemon();
  page.goTo('http://localhost:4000/');
  expect(await call('eval_js', SCRIPT)).toMatch(/^denied: .*is this daemon/);
  expect(page.scripts).toEqual([]);
});

describe('an approval', () => {
  async function waiting() {
    const daemon = await fakeDaemon(ASK);
    const id = resumeId(await daemon.call('eval_js', SCRIPT));
    const decide = (answer) => daemon.approvals.decide(id, answer, 'the test');
    return { ...daemon, id, decide, resume: () => daemon.call('resume', { id }) };
  }

  test('lets the call run once, and the next one asks again', async () => {
    const { call, decide, resume, page, id } = await waiting();
    await decide('once');
    expect(await resume()).toBe('result 1');
    expect(resumeId(await call('eval_js', SCRIPT))).not.toBe(id);
    expect(page.scripts).toHaveLength(1);
  });

  test('given "always" holds for that site alone', async () => {
    const { call, decide, resume, page } = await waiting();
    await decide('always');
    expect([await resume(), await call('eval_js', SCRIPT)]).toEqual(['result 1', 'result 2']);
    page.goTo('https://other.example/');
    expect(await call('eval_js', SCRIPT)).toMatch(/^approval_pending: /);
  });

  test('is shared by a repeat of the call, and not by another script', async () => {
    const { call, id } = await waiting();
    expect(resumeId(await call('eval_js', SCRIPT))).toBe(id);
    expect(resumeId(await call('eval_js', { script: 'refund()' }))).not.toBe(id);
  });

  test.for([
    ['is denied', 'deny', () => {}, /^denied: Your user denied/],
    ['is for a page that was left', 'once', ({ page }) => page.goTo(page.url), /^denied: .*void: the page navigated/],
    [
      'is overtaken by a stricter rule',
      'once',
      ({ writeSettings }) => writeSettings({ permissions: { eval: 'deny' } }),
      /^denied: .*is "deny"/,
    ],
  ])('runs nothing if it %s', async ([, answer, change, refusal]) => {
    const daemon = await waiting();
    await daemon.decide(answer);
    change(daemon);
    expect(await daemon.resume()).toMatch(refusal);
    expect(daemon.page.scripts).toEqual([]);
  });
});
