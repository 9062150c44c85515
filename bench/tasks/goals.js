// What each task asks for, and how its end state is checked: by what the app stored, or by what the answers told.
import { deepStrictEqual, ok } from 'node:assert';
import { INVOICES } from './site.js';

export const TODOS = ['Buy milk', 'Call Sam', 'Water the plants'];
export const RENAMED = 'Call Sam at noon';
export const BUYER = {
  'Full name': 'Ada Lovelace',
  Email: 'ada@example.com',
  Street: '12 Mill Lane',
  City: 'Leeds',
  Phone: '0113 496 0000',
};
export const FULL_PHONE = '+44 113 496 0000';
export const QUESTION = 'default limit';

export const TASKS = {
  account: {
    title: 'sign in, change a setting',
    check: ({ settings }) =>
      deepStrictEqual(settings, { name: 'Ada', language: 'English', digest: 'Weekly', news: true }),
  },
  todos: {
    title: 'add, edit, filter to-dos',
    check: ({ list }) =>
      deepStrictEqual(list, {
        filter: 'Active',
        todos: TODOS.with(1, RENAMED).map((title, id) => ({ id, title, isDone: id === 0 })),
      }),
  },
  checkout: {
    title: 'check out, mend an error',
    check({ orders }, answers) {
      const sent = orders.map((order) => Object.values(order));
      deepStrictEqual(sent, [[...Object.values({ ...BUYER, Phone: FULL_PHONE }), 'Express', 'on']]);
      ok(answers.includes('A-7001'), 'No answer told the order number.');
    },
  },
  manual: {
    title: 'find a fact in a manual',
    check: (_, answers) => ok(answers.includes('The default limit is 4300 digits'), 'No answer told the fact.'),
  },
  invoices: {
    title: 'collect a table of 3 pages',
    check(_, answers) {
      for (const invoice of INVOICES) {
        const row = answers.slice(answers.indexOf(invoice.Number)).split(/(?!^)INV-/, 1)[0];
        ok(
          Object.values(invoice).every((cell) => row.includes(cell)),
          `No answer told all of ${invoice.Number}.`,
        );
      }
    },
  },
};
