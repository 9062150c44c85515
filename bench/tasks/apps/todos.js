// Vue. It stores the list and the filter after each change.
import { computed, createApp, reactive, watchEffect } from 'vue/dist/vue.esm-bundler.js';
import { api } from './api.js';

const FILTERS = { All: () => true, Active: ({ isDone }) => !isDone, Completed: ({ isDone }) => isDone };

createApp({
  directives: { focus: { mounted: (field) => field.focus() } },
  setup() {
    const stored = reactive({ todos: [], filter: 'All' });
    const draft = reactive({ added: '', edited: undefined, title: '' });
    watchEffect(() => api('PUT', 'todos', stored));
    return {
      stored,
      draft,
      filters: Object.keys(FILTERS),
      shown: computed(() => stored.todos.filter(FILTERS[stored.filter])),
      left: computed(() => stored.todos.filter(FILTERS.Active).length),
      add() {
        stored.todos.push({ id: stored.todos.length, title: draft.added, isDone: false });
        draft.added = '';
      },
      edit: ({ id, title }) => Object.assign(draft, { edited: id, title }),
      save(todo) {
        todo.title = draft.title;
        draft.edited = undefined;
      },
    };
  },
  template: `
    <h1>To-dos</h1>
    <form @submit.prevent="add"><input aria-label="New to-do" v-model="draft.added"> <button>Add</button></form>
    <ul>
      <li v-for="todo in shown" :key="todo.id">
        <form v-if="draft.edited === todo.id" @submit.prevent="save(todo)">
          <input aria-label="Title" v-model="draft.title" v-focus> <button>Save</button>
        </form>
        <template v-else>
          <label><input type="checkbox" v-model="todo.isDone"> {{ todo.title }}</label>
          <button :aria-label="'Edit ' + todo.title" @click="edit(todo)">Edit</button>
        </template>
      </li>
    </ul>
    <p>{{ left }} left</p>
    <button v-for="name in filters" :aria-pressed="stored.filter === name" @click="stored.filter = name">{{ name }}</button>`,
}).mount('main');
