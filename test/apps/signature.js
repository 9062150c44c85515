import SignaturePad from 'signature_pad';

document.getElementById('app').innerHTML = '<div style="height: 2000px"></div><canvas width=400 height=200></canvas>';
const pad = new SignaturePad(document.querySelector('canvas'));
window.state = () => pad.toData().map(({ points }) => points.map(({ x, y }) => `${Math.round(x)},${Math.round(y)}`));
