import { createApp, reactive } from 'vue/dist/vue.esm-bundler.js';

const form = reactive({ name: 'old', city: '', age: 0, size: 's', toppings: [], pay: 'card', cards: 0 });
window.state = () => form;

createApp({
  setup: () => ({ form }),
  template: `
    <p><label>Name <input id="name" v-model="form.name"></label></p>
    <p><label>City <input id="city" v-model.lazy="form.city"></label></p>
    <p><label>Age <input id="age" type="number" v-model.number="form.age"></label></p>
    <p><label>Size <select id="size" v-model="form.size"><option value="s">Small</option><option value="l">Large</option></select></label></p>
    <label v-for="each in ['ham', 'egg']"><input type="checkbox" :value="each" v-model="form.toppings">{{ each }}</label>
    <label v-for="each in ['card', 'cash']"><input type="radio" name="pay" :value="each" v-model="form.pay">{{ each }}</label>
    <div @click="form.cards++">Add a card</div>
    <p>Hello {{ form.name }}</p>`,
}).mount('#app');
