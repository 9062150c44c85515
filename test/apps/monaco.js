import * as monaco from 'monaco-editor/editor';
import 'monaco-editor/features/register.all';
import 'monaco-editor/languages/definitions/javascript/register';

const app = document.getElementById('app');
app.style.height = '300px';
const editor = monaco.editor.create(app, { value: 'First old line\nSecond old line', language: 'javascript' });
window.state = () => editor.getValue();
