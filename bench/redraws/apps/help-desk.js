// Each change replaces the whole application by innerHTML. Its overlay has no ARIA.
const SUBJECTS = ['Printer jam', 'VPN drops', 'New laptop', 'Mail bounces', 'Badge lost', 'Slow wiki'];
const tickets = Array.from({ length: 24 }, (_, id) => ({
  id,
  subject: `${SUBJECTS[id % 6]} on floor ${1 + Math.floor(id / 6)}`,
  owner: 'Nobody',
  status: 'Open',
}));
const view = { menu: undefined, assigning: undefined, toast: '' };
const root = document.querySelector('main');

const button = (label, action, id = '') => `<button data-action="${action}" data-id="${id}">${label}</button>`;
const rowOf = ({ id, subject, owner, status }) =>
  `<tr><td><a href="#${id}">${subject}</a><td>${owner}<td>${status}<td>${button('More', 'menu', id)}${
    view.menu === id ? `<div class=menu>${button('Assign', 'assign', id)}${button('Resolve', 'resolve', id)}</div>` : ''
  }`;

function draw() {
  const open = tickets.filter(({ status }) => status === 'Open').length;
  const places = ['Inbox', 'Mine', 'Teams', 'Reports', 'Settings'].map((name) => `<a href="#${name}">${name}</a> `);
  const overlay = `<div class=overlay><div><h2>Assign the ticket</h2><label>Person <input></label>${button('Save', 'save')}</div></div>`;
  root.innerHTML = `<nav>${places.join('')}</nav><h1>Help desk</h1><p>${open} open</p>
    <table><tr><th>Subject<th>Owner<th>Status<th>${tickets.map(rowOf).join('')}</table>
    ${view.assigning === undefined ? '' : overlay}${view.toast && `<div class=toast>${view.toast}</div>`}`;
  window.done = tickets
    .flatMap(({ id, owner, status }) => (owner + status === 'NobodyOpen' ? [] : `${id}:${owner}:${status}`))
    .join();
}

const ACTIONS = {
  menu: (id) => ({ menu: id }),
  assign: (id) => ({ assigning: id }),
  resolve(id) {
    tickets[id].status = 'Resolved';
    return { toast: `Resolved: ${tickets[id].subject}` };
  },
  save() {
    const ticket = Object.assign(tickets[view.assigning], { owner: root.querySelector('input').value });
    return { toast: `Assigned to ${ticket.owner}` };
  },
};

root.addEventListener('click', ({ target: { dataset } }) => {
  if (!dataset.action) return;
  Object.assign(
    view,
    { menu: undefined, assigning: undefined, toast: '' },
    ACTIONS[dataset.action](Number(dataset.id)),
  );
  draw();
});
draw();
