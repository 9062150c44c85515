import { describe, expect, test } from 'vitest';
import { useBrowser } from '../../support/browser.ts';

describe('eval_js', () => {
  const browser = useBrowser();
  const run = (script: string, args = {}) => browser.agent.call('eval_js', { script, ...args });

  test.each([
    ['"bare"', 'bare'],
    ['const a = 2; a * 3 // comment', '6'],
    ['return await new Promise((resolve) => setTimeout(resolve, 50, [null, { error: "x" }]))', '[null,{"error":"x"}]'],
    ['{ a: 1, b: new Set([2]) }', '{"a":1,"b":[2]}'],
    ['if (1 > 2) "no"; else { try { "yes" } catch {} }', 'yes'],
    ['const loop = {}; loop.self = loop; loop', '{"self":"[circular]"}'],
    ['let nothing', 'undefined'],
  ])('%s gives %s', async (script, expected) => {
    expect(await run(script)).toBe(expected);
  });

  test('errors are told apart', async () => {
    const { agent } = browser;
    expect(await agent.error('eval_js', { script: 'missing()' })).toMatch(/^page_error: .*ReferenceError.*missing/);
    expect(await agent.error('eval_js', { script: '1 +' })).toMatch(/^invalid_argument: .*SyntaxError/);
  });

  test('the next page of a result does not run the script again', async () => {
    const script = 'window.runs = (window.runs ?? 0) + 1; "abcdef"';
    expect(await run(script, { max_chars: 4 })).toMatch(/^abcd\n.*offset=4/);
    expect(await run(script, { offset: 4 })).toBe('ef');
    expect(await run('runs')).toBe('1');
  });

  test('asking for the next page of a result never runs a script', async () => {
    const { agent, daemon } = browser;
    await browser.open('<script>runs = 0</script>');
    const script = 'String(++runs).repeat(300)';
    await agent.call('eval_js', { script, max_chars: 100 });
    await agent.call('eval_js', { script: '"another"' });
    await agent.call('storage', { kind: 'local', op: 'keys' });
    expect(await agent.call('eval_js', { script, offset: 200 })).toBe('1'.repeat(100));
    const stranger = await daemon.connect('stranger');
    expect(await stranger.error('eval_js', { script, offset: 200 })).toMatch(/^not_found: .*without offset/);
    for (let other = 0; other < 20; other++) await agent.call('eval_js', { script: String(other) });
    expect(await agent.error('eval_js', { script, offset: 200 })).toMatch(/^not_found/);
    expect(await agent.evaluate('runs')).toBe(1);
    expect(await agent.call('storage', { kind: 'session', op: 'keys', offset: 1 })).toBe(']');
  });

  test('the tools work under a strict CSP with Trusted Types', async () => {
    const { agent, site } = browser;
    const policy = "default-src 'none'; require-trusted-types-for 'script'; trusted-types 'none'";
    await agent.call('navigate', {
      url: site.page('<input aria-label=Name>', '/strict', { 'content-security-policy': policy }),
    });
    expect(await agent.call('fill', { selector: await agent.ref('textbox "Name"'), value: 'Ada' })).toMatch(
      /^filled\n\+ .*"Ada"$/,
    );
    expect(await run('await 0; document.querySelector("input").value')).toBe('Ada');
  });

  test('the tools work where an old library has patched the built-ins', async () => {
    const { agent } = browser;
    await browser.open(`<button onclick="this.textContent = 'Done'">Go</button><script>
      Array.prototype.toJSON = function () { return 'mangled' }; String.prototype.toJSON = Array.prototype.toJSON;
      Array.from = (list) => [].slice.call(list); Array.prototype.entries = function () { return this.slice() };
      Array.prototype.each = Object.prototype.extend = function () {}; Function.prototype.bind = function (self) { const f = this; return function () { return f.apply(self, arguments) } }</script>`);
    expect(await agent.call('click', { selector: await agent.ref('button "Go"') })).toContain('+ button "Done"');
    expect(await run('({ list: [1, "a"] })')).toBe('{"list":[1,"a"]}');
  });
});

describe('a call that outlasts its answer', () => {
  const browser = useBrowser();

  test('is picked up by resume, and runs once', async () => {
    const { home, site, daemon } = browser;
    await daemon.program.stop();
    const agent = await (await home.start([], { MCP_BROWSER_CALL_WAIT_MS: '300' })).connect();
    const slow = site.held('/slow', '<title>At last</title>');
    const id = /^in_progress: .*id "(\w+)"/.exec(await agent.error('navigate', { url: slow.url }))?.[1];
    expect(await agent.error('resume', { id })).toMatch(/^in_progress/);
    slow.release();
    await expect.poll(async () => (await agent.result('resume', { id })).text).toContain('title: At last');
    expect(site.requestsTo('/slow')).toHaveLength(1);
    expect(await agent.error('resume', { id: 'nonsense' })).toMatch(/^not_found/);
  });
});
