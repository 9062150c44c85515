import ace from 'ace-builds';
import 'ace-builds/src-noconflict/mode-javascript.js';

document.getElementById('app').style.height = '300px';
const editor = ace.edit('app', {
  value: 'First old line\nSecond old line',
  useWorker: false,
  mode: 'ace/mode/javascript',
});
window.state = () => editor.getValue();
