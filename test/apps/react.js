import { createElement as h, useEffect, useState } from 'react';
import { flushSync } from 'react-dom';
import { createRoot } from 'react-dom/client';

const START = { name: 'old', notes: '', code: '', size: 's', gift: false, volume: '10', day: '', cards: 0 };

function App() {
  const [form, setForm] = useState(START);
  const [wantsUser, setWantsUser] = useState(false);
  const [user, setUser] = useState('');
  const [fruits, setFruits] = useState(['Apple', 'Pear', 'Plum']);
  useEffect(() => {
    if (wantsUser) fetch('/user').then(async (response) => setUser(await response.text()));
  }, [wantsUser]);
  window.state = () => ({ ...form, user, fruits });

  const set = (key, value) => setForm((before) => ({ ...before, [key]: value }));
  const bound = (key, tidy = String) => ({
    id: key,
    value: form[key],
    onChange: (event) => set(key, tidy(event.target.value)),
  });
  const labelled = (text, field) => h('p', null, h('label', null, text, ' ', field));
  const remove = (fruit) => setFruits(fruits.filter((other) => other !== fruit));
  const onGift = (event) => set('gift', event.target.checked);
  const sizes = [h('option', { value: 's' }, 'Small'), h('option', { value: 'l' }, 'Large')];
  // Keyed by position, so that a row's elements pass to the next fruit when one goes.
  const row = (fruit, key) =>
    h('li', { key }, h('button', { type: 'button', onClick: () => remove(fruit) }, `Remove ${fruit}`));
  return h(
    'main',
    null,
    labelled('Name', h('input', bound('name'))),
    labelled('Notes', h('textarea', bound('notes'))),
    labelled(
      'Code',
      h(
        'input',
        bound('code', (text) => text.toUpperCase()),
      ),
    ),
    labelled('Size', h('select', bound('size'), ...sizes)),
    labelled('Gift', h('input', { id: 'gift', type: 'checkbox', checked: form.gift, onChange: onGift })),
    labelled('Volume', h('input', { type: 'range', ...bound('volume') })),
    labelled('Day', h('input', { type: 'date', ...bound('day') })),
    h('div', { onClick: () => set('cards', form.cards + 1) }, 'Add a card'),
    h('button', { type: 'button', onClick: () => setWantsUser(true) }, 'Load user'),
    h('p', null, user),
    h('ul', null, fruits.map(row)),
  );
}

flushSync(() => createRoot(document.getElementById('app')).render(h(App)));
