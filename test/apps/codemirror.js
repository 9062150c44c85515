import { basicSetup, EditorView } from 'codemirror';

const view = new EditorView({
  parent: document.getElementById('app'),
  doc: 'First old line\nSecond old line',
  extensions: [
    basicSetup,
    EditorView.contentAttributes.of({ 'aria-label': 'Document' }),
    EditorView.theme({ '&': { height: '300px' } }),
  ],
});
window.state = () => view.state.doc.toString();
window.load = (insert) => view.dispatch({ changes: { from: 0, to: view.state.doc.length, insert } });
