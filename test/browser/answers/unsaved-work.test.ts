/** A page that warns of unsaved work is left only by a call that is made twice. */
import { expect, test } from 'vitest';
import { useBrowser } from '../../support/browser.ts';

const browser = useBrowser();
const WARNS = "addEventListener('beforeunload', (event) => draft.value && event.preventDefault())";
const editor = (script = WARNS) => `<textarea id=draft></textarea><script>${script}</script>`;
const REFUSAL = /^not_actionable: .*unsaved/;

/** In a tab of its own, so that no earlier draft stands in the way. */
async function withDraft(html) {
  const id = (await browser.agent.call('new_tab', { url: browser.site.page('Start') })).split('\n')[0];
  await browser.open(html);
  await browser.agent.call('type_text', { selector: '#draft', text: 'Dear' });
  return id;
}

test.for(['navigate', 'reload', 'back', 'render_html', 'close_tab'])('%s leaves at the second call', async (tool) => {
  const id = await withDraft(editor());
  const args = { navigate: { url: browser.site.page('Next') }, render_html: { html: 'Next' }, close_tab: { id } }[tool];
  expect(await browser.agent.error(tool, args)).toMatch(REFUSAL);
  expect(await browser.agent.outline()).toContain('value="Dear"');
  await browser.agent.call(tool, args);
  expect(await browser.agent.outline()).not.toContain('Dear');
});

test('another call, or more typing, is no confirmation', async () => {
  await withDraft(editor("onbeforeunload = () => draft.value ? 'Sure?' : undefined"));
  expect(await browser.agent.error('reload')).toMatch(REFUSAL);
  expect(await browser.agent.error('back')).toMatch(REFUSAL);
  await browser.agent.call('type_text', { selector: '#draft', text: ' Bo' });
  expect(await browser.agent.error('back')).toMatch(REFUSAL);
  await browser.agent.call('fill', { selector: '#draft', value: '' });
  await browser.agent.call('reload');
});

test("a frame's warning counts", async () => {
  await withDraft(`<iframe src=${browser.site.crossOrigin(browser.site.page(editor()))}></iframe>`);
  expect(await browser.agent.error('reload')).toMatch(REFUSAL);
});

test('a handler that does not warn runs once, and not at all for a move within the page', async () => {
  await withDraft(
    editor(
      "addEventListener('beforeunload', () => sessionStorage.runs++); sessionStorage.runs ??= 0; draft.oninput = () => location.search || history.pushState(0, '', '?typed')",
    ),
  );
  await browser.agent.call('back');
  await browser.agent.call('navigate', { url: `${await browser.agent.call('current_url')}#end` });
  await browser.agent.call('reload');
  expect(await browser.agent.evaluate('sessionStorage.runs')).toBe('1');
});

test('a click that leaves says that the page warned', async () => {
  await withDraft(`${editor()}<a href=${browser.site.page('Next')}>Next</a>`);
  expect(await browser.agent.call('click', { selector: 'a' })).toMatch(/\nthe page warned of unsaved work/);
});
