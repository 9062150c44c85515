// The normal interface. With ?redesign it has other labels, another order, and a cart that starts closed.
const isRedesigned = new URLSearchParams(location.search).has('redesign');
const byId = (id) => document.getElementById(id);
const make = (tag, properties) => Object.assign(document.createElement(tag), properties);

export let state;

export async function send(action, body = {}) {
  const response = await fetch(`/api/${action}`, { method: 'POST', body: JSON.stringify(body) });
  if (!response.ok) throw new Error(await response.text());
  state = await response.json();
  show();
}

export function say(text) {
  byId('message').textContent = text;
  return text;
}

export async function placeOrder() {
  await send('order');
  const { number, total } = state.orders.at(-1);
  return say(`Order ${number} is placed. We charged $${total}.`);
}

function show() {
  const lines = state.products.filter(({ id }) => state.cart[id]).map(({ id, name }) => `${state.cart[id]} × ${name}`);
  byId('contents').textContent = lines.length > 0 ? `${lines.join(', ')}: $${state.total}` : 'Your cart is empty.';
  byId('account').textContent = state.isSignedIn ? 'Sign out' : 'Sign in';
}

const onClick = (button, act) => button.addEventListener('click', () => act().catch((error) => say(error.message)));

await send('state');
for (const { id, name, price } of isRedesigned ? state.products.toReversed() : state.products) {
  const button = make('button', { textContent: isRedesigned ? 'Take one' : 'Add to cart' });
  button.ariaLabel = `${button.textContent}: ${name}`;
  onClick(button, () => send('add', { id }));
  const row = make('li');
  row.append(make('span', { textContent: name }), make('span', { textContent: `$${price}` }), button);
  byId('products').append(row);
}
if (isRedesigned) {
  byId('cart').open = false;
  byId('order').textContent = 'Buy now';
}
onClick(byId('account'), () => send(state.isSignedIn ? 'sign-out' : 'sign-in'));
onClick(byId('order'), placeOrder);
byId('newsletter').addEventListener('submit', (event) => {
  event.preventDefault();
  const answer = say(`${event.target.email.value} is subscribed.`);
  if (event.agentInvoked) event.respondWith(Promise.resolve(answer));
});
