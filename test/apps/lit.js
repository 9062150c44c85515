import { html, LitElement } from 'lit';

class TextField extends LitElement {
  static properties = { label: {}, value: {} };

  render() {
    const onInput = ({ target }) => this.dispatchEvent(new CustomEvent('edit', { detail: target.value }));
    return html`<label for="field">${this.label}</label> <input id="field" .value=${this.value} @input=${onInput}>`;
  }
}

class PushButton extends LitElement {
  render() {
    return html`<button><slot></slot></button>`;
  }
}

class ProfileForm extends LitElement {
  static properties = { name: {}, saved: {} };

  constructor() {
    super();
    Object.assign(this, { name: 'old', saved: '' });
    window.state = () => ({ name: this.name, saved: this.saved });
  }

  render() {
    return html`
      <text-field label="Name" .value=${this.name} @edit=${({ detail }) => Object.assign(this, { name: detail })}></text-field>
      <push-button @click=${() => Object.assign(this, { saved: this.name })}>Save <b>profile</b></push-button>
      <p>Saved: ${this.saved}</p>`;
  }
}

customElements.define('text-field', TextField);
customElements.define('push-button', PushButton);
customElements.define('profile-form', ProfileForm);
document.getElementById('app').append(new ProfileForm());
