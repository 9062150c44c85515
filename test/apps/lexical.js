import { registerRichText } from '@lexical/rich-text';
import { $createParagraphNode, $createTextNode, $getRoot, createEditor } from 'lexical';

const root = Object.assign(document.getElementById('app'), {
  contentEditable: true,
  role: 'textbox',
  ariaLabel: 'Document',
});
const editor = createEditor({ onError: reportError });
editor.setRootElement(root);
registerRichText(editor);

const paragraph = (line) => $createParagraphNode().append($createTextNode(line));
editor.update(() => $getRoot().append(paragraph('First old line'), paragraph('Second old line')), { discrete: true });

const lines = () =>
  $getRoot()
    .getChildren()
    .map((block) => block.getTextContent());
window.state = () => editor.read(lines).join('\n');
