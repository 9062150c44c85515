import { baseKeymap } from 'prosemirror-commands';
import { keymap } from 'prosemirror-keymap';
import { schema } from 'prosemirror-schema-basic';
import { EditorState } from 'prosemirror-state';
import { EditorView } from 'prosemirror-view';
import 'prosemirror-view/style/prosemirror.css';

const paragraphs = ['First old line', 'Second old line'].map((line) =>
  schema.node('paragraph', null, schema.text(line)),
);
const view = new EditorView(document.getElementById('app'), {
  state: EditorState.create({ doc: schema.node('doc', null, paragraphs), plugins: [keymap(baseKeymap)] }),
  attributes: { 'aria-label': 'Document' },
});
window.state = () => view.state.doc.textBetween(0, view.state.doc.content.size, '\n', '\n');
