import { createElement as h } from 'react';
import { createRoot } from 'react-dom/client';
import { createEditor, Node } from 'slate';
import { Editable, Slate, withReact } from 'slate-react';

const editor = withReact(createEditor());
const initialValue = ['First old line', 'Second old line'].map((text) => ({ children: [{ text }] }));
createRoot(document.getElementById('app')).render(
  h(Slate, { editor, initialValue }, h(Editable, { placeholder: 'Write here' })),
);
window.state = () => editor.children.map((block) => Node.string(block)).join('\n');
