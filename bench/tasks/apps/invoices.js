// Preact. It fetches each page of the table.
import { h, render } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { api } from './api.js';

function Invoices() {
  const [wanted, setWanted] = useState(1);
  const [shown, setShown] = useState();
  useEffect(() => void api('GET', `invoices?page=${wanted}`).then(setShown), [wanted]);
  if (!shown) return h('p', null, 'Loading…');
  const { page, pages, rows } = shown;
  const row = (tag, cells) =>
    h(
      'tr',
      null,
      cells.map((cell) => h(tag, null, cell)),
    );
  const turn = (name, to) => h('button', { disabled: to < 1 || to > pages, onClick: () => setWanted(to) }, name);
  return [
    h('h1', null, 'Invoices'),
    h(
      'table',
      null,
      h('thead', null, row('th', Object.keys(rows[0]))),
      h(
        'tbody',
        null,
        rows.map((each) => row('td', Object.values(each))),
      ),
    ),
    h('p', null, turn('Previous', page - 1), ` Page ${page} of ${pages} `, turn('Next', page + 1)),
  ];
}

render(h(Invoices), document.querySelector('main'));
