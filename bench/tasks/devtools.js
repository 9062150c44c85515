// The tasks in Chrome DevTools MCP's tools. An action includes the page wherever the next step needs to see it.
import { check } from '../support.js';
import { BUYER, FULL_PHONE, RENAMED, TODOS } from './goals.js';
import { LOGIN } from './site.js';

export function scriptsFor({ use, ref }) {
  const open = (url) => use('navigate_page', { url }).then(() => use('take_snapshot'));
  const clickAndSee = (label) => use('click', { uid: ref(label), includeSnapshot: true });
  const fill = (label, value) => use('fill', { uid: ref(label), value });
  const fillAll = (values) =>
    use('fill_form', { elements: Object.entries(values).map(([label, value]) => ({ uid: ref(label), value })) });
  return {
    async account(url) {
      await open(url);
      await fillAll({ 'textbox "Email"': LOGIN.email, 'textbox "Password"': LOGIN.password });
      await clickAndSee('button "Sign in"');
      await clickAndSee('link "Settings"');
      await fill('combobox "Digest"', 'Weekly');
      check(await clickAndSee('button "Save"'), 'were saved', 'Saving');
    },
    async todos(url) {
      await open(url);
      await use('click', { uid: ref('textbox "New to-do"') });
      await use('type_text', { text: TODOS.join('\n') });
      await clickAndSee('button "Add"');
      await clickAndSee(`button "Edit ${TODOS[1]}"`);
      await fillAll({ [`checkbox "${TODOS[0]}"`]: 'true', 'textbox "Title"': RENAMED });
      await use('click', { uid: ref('button "Save"') });
      check(await clickAndSee('button "Active"'), RENAMED, 'Renaming');
    },
    async checkout(url) {
      await open(url);
      const texts = Object.fromEntries(Object.entries(BUYER).map(([label, value]) => [`textbox "${label}"`, value]));
      await fillAll({ ...texts, 'combobox "Delivery"': 'Express', 'checkbox "I accept the terms"': 'true' });
      check(await clickAndSee('button "Place order"'), 'country code', 'The first try');
      await fill('textbox "Phone"', FULL_PHONE);
      await clickAndSee('button "Place order"');
    },
    manual: open,
    async invoices(url) {
      check(await open(url), 'Page 1 of 3', 'Loading');
      for (let page = 2; page <= 3; page++) await clickAndSee('button "Next"');
    },
  };
}
