import { ContentState, Editor, EditorState } from 'draft-js';
import 'draft-js/dist/Draft.css';
import { createElement as h, useState } from 'react';
import { createRoot } from 'react-dom/client';

const START = EditorState.createWithContent(ContentState.createFromText('First old line\nSecond old line'));

function App() {
  const [editorState, onChange] = useState(START);
  window.state = () => editorState.getCurrentContent().getPlainText();
  return h(Editor, { editorState, onChange, placeholder: 'Write here' });
}

createRoot(document.getElementById('app')).render(h(App));
