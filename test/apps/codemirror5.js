import CodeMirror from 'codemirror5';
import 'codemirror5/addon/edit/closebrackets.js';
import 'codemirror5/lib/codemirror.css';
import 'codemirror5/mode/javascript/javascript.js';

const value = 'First old line\nSecond old line';
const editor = CodeMirror(document.getElementById('app'), { value, lineNumbers: true, autoCloseBrackets: true });
window.state = () => editor.getValue();
