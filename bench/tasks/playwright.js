// The tasks in Playwright MCP's tools. Its actions write the page to a file, so seeing their outcome takes a call.
import { check } from '../support.js';
import { BUYER, FULL_PHONE, QUESTION, RENAMED, TODOS } from './goals.js';
import { LOGIN } from './site.js';

export function scriptsFor({ use, ref }) {
  const open = (url) => use('browser_navigate', { url }).then(() => use('browser_snapshot'));
  const click = (label) => use('browser_click', { target: ref(label) });
  const enter = (label, text, more) => use('browser_type', { target: ref(label), text, submit: true, ...more });
  const field = (type, name, value) => ({ target: ref(`${type} "${name}"`), name, type, value });
  const find = (regex) => use('browser_find', { regex });
  return {
    async account(url) {
      await open(url);
      await use('browser_type', { target: ref('textbox "Email"'), text: LOGIN.email });
      await enter('textbox "Password"', LOGIN.password);
      await find('Settings');
      await click('link "Settings"');
      await find('Digest|Save');
      await use('browser_select_option', { target: ref('combobox "Digest"'), values: ['Weekly'] });
      await click('button "Save"');
      check(await find('/saved/i'), 'were saved', 'Saving');
    },
    async todos(url) {
      await open(url);
      await enter('textbox "New to-do"', TODOS.join('\n'), { slowly: true });
      await find(TODOS.slice(0, 2).join('|'));
      await click(`checkbox "${TODOS[0]}"`);
      await click(`button "Edit ${TODOS[1]}"`);
      await find(TODOS[1]);
      await enter('textbox "Title"', RENAMED);
      await click('button "Active"');
      check(await find(RENAMED), `checkbox "${RENAMED}"`, 'Renaming');
    },
    async checkout(url) {
      await open(url);
      const texts = Object.entries(BUYER).map(([name, value]) => field('textbox', name, value));
      const choices = [field('combobox', 'Delivery', 'Express'), field('checkbox', 'I accept the terms', 'true')];
      await use('browser_fill_form', { fields: [...texts, ...choices] });
      await click('button "Place order"');
      check(await find('alert|order number'), 'country code', 'The first try');
      await enter('textbox "Phone"', FULL_PHONE);
      await find('alert|order number');
    },
    async manual(url) {
      await use('browser_navigate', { url });
      await use('browser_find', { text: QUESTION, maxResults: 3 });
    },
    async invoices(url) {
      check(await open(url), 'Page 1 of 3', 'Loading');
      for (let page = 2; page <= 3; page++) {
        await click('button "Next"');
        await use('browser_snapshot', { target: ref('main') });
      }
    },
  };
}
