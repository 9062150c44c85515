import IMask from 'imask';

document.getElementById('app').innerHTML = `
  <p><label>Phone <input id="phone"></label>
  <p><label>Card <input id="card"></label>
  <p><label>Expiry <input id="expiry"></label>`;

const phone = IMask(document.getElementById('phone'), { mask: '(000) 000-0000' });
const card = IMask(document.getElementById('card'), { mask: '0000 0000', lazy: false });

// A mask of the old kind: it builds its value from key presses, and refuses all other input.
const expiry = document.getElementById('expiry');
let digits = '';
expiry.addEventListener('beforeinput', (event) => event.preventDefault());
expiry.addEventListener('keydown', (event) => {
  const isDigit = /^\d$/.test(event.key);
  if (!isDigit && event.key !== 'Backspace') return;
  event.preventDefault();
  if (expiry.selectionEnd > expiry.selectionStart) digits = '';
  digits = isDigit ? (digits + event.key).slice(0, 4) : digits.slice(0, -1);
  expiry.value = digits.replace(/^(\d\d)(?=\d)/, '$1/');
});

window.state = () => ({ phone: phone.unmaskedValue, card: card.unmaskedValue, expiry: digits });
