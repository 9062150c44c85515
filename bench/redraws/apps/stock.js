// React. The view's key changes with its state, so each change mounts all of it anew.
import { createElement as h, useEffect, useState } from 'react';
import { createRoot } from 'react-dom/client';

const KINDS = ['Bolts', 'Hinges', 'Brackets', 'Washers', 'Dowels'];
const START = Array.from({ length: 25 }, (_, id) => ({
  id,
  name: `${KINDS[id % 5]} size ${4 + id}`,
  ordered: '',
  isArchived: false,
}));

function Stock() {
  const [state, setState] = useState({ parts: START, version: 0 });
  const { parts, menu, ordering, toast, version } = state;
  const show = (view) => setState({ parts, ...view, version: version + 1 });
  const change = (id, changes, message) =>
    show({ parts: parts.with(id, { ...parts[id], ...changes }), toast: message });
  useEffect(() => {
    window.done = parts
      .flatMap(({ id, ordered, isArchived }) => (isArchived ? `${id}:archived` : ordered ? `${id}:${ordered}` : []))
      .join();
  }, [parts]);
  const item = (label, onClick) => h('button', { type: 'button', role: 'menuitem', onClick }, label);
  const card = ({ id, name, ordered }) =>
    h(
      'li',
      { key: id },
      h('a', { href: `#${id}` }, name),
      ` ${(id * 37) % 90} in stock${ordered && `, ${ordered} ordered`} `,
      h('button', { type: 'button', 'aria-haspopup': 'menu', onClick: () => show({ menu: id }) }, 'More'),
      menu === id &&
        h(
          'div',
          { role: 'menu', className: 'menu' },
          item('Order', () => show({ ordering: id })),
          item('Archive', () => change(id, { isArchived: true }, `Archived ${name}`)),
        ),
    );
  const order = () => {
    const { value } = document.querySelector('input');
    change(ordering, { ordered: value }, `Ordered ${value}`);
  };
  return h(
    'div',
    { key: version },
    h(
      'nav',
      null,
      ['Stock', 'Orders', 'Suppliers', 'Reports'].map((name) => h('a', { key: name, href: `#${name}` }, `${name} `)),
    ),
    h('h1', null, 'Stock'),
    h('ul', null, parts.filter(({ isArchived }) => !isArchived).map(card)),
    ordering !== undefined &&
      h(
        'div',
        { className: 'overlay' },
        h(
          'div',
          { role: 'dialog', 'aria-modal': true, 'aria-label': 'Order' },
          h('label', null, 'Amount ', h('input')),
          h('button', { type: 'button', onClick: order }, 'Send'),
        ),
      ),
    toast && h('div', { role: 'status', className: 'toast' }, toast),
  );
}

createRoot(document.querySelector('main')).render(h(Stock));
