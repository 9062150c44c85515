// The tasks in mcp-browser's tools. `use` makes a call, and `ref` takes a control from the answers so far.
import { check } from '../support.js';
import { BUYER, FULL_PHONE, QUESTION, RENAMED, TODOS } from './goals.js';
import { LOGIN } from './site.js';

const batchOf = (...steps) => ({ steps: steps.map(([tool, given]) => ({ tool, arguments: given })) });

export function scriptsFor({ use, ref }) {
  const open = (url) => use('navigate', { url, outline: true });
  const at = (label) => ({ selector: ref(label) });
  const form = (values) => ({
    fields: Object.entries(values).map(([label, value]) => ({ ...at(label), value })),
    submit: true,
  });
  return {
    async account(url) {
      await open(url);
      await use('fill_form', form({ 'textbox "Email"': LOGIN.email, 'textbox "Password"': LOGIN.password }));
      await use('click', at('link "Settings"'));
      check(await use('fill_form', form({ 'combobox "Digest"': 'Weekly' })), 'were saved', 'Saving');
    },
    async todos(url) {
      await open(url);
      await use('type_text', { ...at('textbox "New to-do"'), text: `${TODOS.join('\n')}\n` });
      await use('batch', batchOf(['click', at(`checkbox "${TODOS[0]}"`)], ['click', at(`button "Edit ${TODOS[1]}"`)]));
      const last = batchOf(['fill_form', form({ 'textbox "Title"': RENAMED })], ['click', at('button "Active"')]);
      check(await use('batch', last), RENAMED, 'Renaming');
    },
    async checkout(url) {
      await open(url);
      const texts = Object.fromEntries(Object.entries(BUYER).map(([label, value]) => [`textbox "${label}"`, value]));
      const order = form({ ...texts, 'combobox "Delivery"': 'Express', 'checkbox "I accept the terms"': 'true' });
      check(await use('fill_form', order), 'country code', 'The first try');
      await use('fill_form', form({ 'textbox "Phone"': FULL_PHONE }));
    },
    manual: (url) => use('batch', batchOf(['navigate', { url }], ['find', { query: QUESTION, limit: 3 }])),
    async invoices(url) {
      check(await open(url), 'Page 1 of 3', 'Loading');
      const next = ['click', at('button "Next"')];
      await use('batch', batchOf(next, next));
    },
  };
}
