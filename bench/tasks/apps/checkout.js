// Lit, so the form is in a shadow root. The server validates the order.
import { html, LitElement } from 'lit';
import { api } from './api.js';

const FIELDS = { name: 'Full name', email: 'Email', street: 'Street', city: 'City', phone: 'Phone' };

class CheckoutForm extends LitElement {
  static properties = { answer: { state: true } };

  async order(event) {
    event.preventDefault();
    this.answer = await api('POST', 'orders', Object.fromEntries(new FormData(event.target)));
  }

  render() {
    const { number, error, field } = this.answer ?? {};
    if (number) return html`<h1>Thank you</h1><p>Your order number is ${number}.</p>`;
    const input = ([name, label]) => html`
      <p><label>${label} <input name=${name} required aria-invalid=${name === field}></label></p>
      ${name === field ? html`<p role="alert">${error}</p>` : ''}`;
    return html`
      <h1>Checkout</h1>
      <table>
        <tr><th>Item<th>Quantity<th>Price
        <tr><td>Fountain pen<td>1<td>$24.00
        <tr><td>Blue ink<td>2<td>$13.00
      </table>
      <form @submit=${this.order}>
        ${Object.entries(FIELDS).map(input)}
        <p><label>Delivery <select name="delivery"><option>Standard<option>Express</select></label></p>
        <p><label><input type="checkbox" name="terms" required> I accept the terms</label></p>
        <button>Place order</button>
      </form>`;
  }
}

customElements.define('checkout-form', CheckoutForm);
document.querySelector('main').append(new CheckoutForm());
