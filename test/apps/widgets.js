import { OTPInput } from 'input-otp';
import { createElement as h, useState } from 'react';
import { createRoot } from 'react-dom/client';
import { useDropzone } from 'react-dropzone';
import OtpBoxes from 'react-otp-input';
import Select from 'react-select';

const TOWNS = ['Aberdeen', 'Bergen', 'Berlin'].map((label) => ({ label, value: label.toLowerCase() }));

function App() {
  const [values, setValues] = useState({ slots: '', boxes: '' });
  window.state = () => values;
  const set = (name) => (value) => setValues((old) => ({ ...old, [name]: value }));
  const onDrop = async (files) => set('files')(await Promise.all(files.map((file) => file.text())));
  const { getRootProps } = useDropzone({ onDrop, noClick: true });
  return [
    h('div', getRootProps({ id: 'zone', style: { padding: 30 } }), 'Drop files here'),
    h(
      OTPInput,
      { id: 'slots', maxLength: 6, value: values.slots, onChange: set('slots') },
      h('p', {}, `[${values.slots}]`),
    ),
    h(OtpBoxes, {
      numInputs: 6,
      value: values.boxes,
      onChange: set('boxes'),
      renderInput: (props) => h('input', props),
    }),
    h(Select, { id: 'town', inputId: 'search', options: TOWNS, onChange: ({ value }) => set('town')(value) }),
  ];
}

createRoot(document.getElementById('app')).render(h(App));
