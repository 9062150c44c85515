import Quill from 'quill';
import 'quill/dist/quill.snow.css';

const quill = new Quill('#app', { theme: 'snow', placeholder: 'Write here' });
quill.setText('First old line\nSecond old line');
// Quill ends every document with a line feed of its own.
window.state = () => quill.getText().slice(0, -1);
