import Sortable from 'sortablejs';

const KINDS = { native: { animation: 150 }, fallback: { forceFallback: true }, delayed: { delay: 300 }, other: {} };
for (const [kind, options] of Object.entries(KINDS)) {
  const list = document.getElementById('app').appendChild(Object.assign(document.createElement('ul'), { id: kind }));
  list.innerHTML = [...'abc'].map((name) => `<li id=${kind}-${name} style="padding: 8px">${kind} ${name}`).join('');
  Sortable.create(list, { ...options, group: 'shared' });
}
window.state = (kind) => [...document.getElementById(kind).children].map(({ id }) => id.at(-1)).join('');
