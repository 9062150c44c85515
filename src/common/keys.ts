/** The keys that type no character, as `KeyboardEvent.key` names them. F1 to F12 come on top. */
export const NAMED_KEYS = [
  ...['Backspace', 'Tab', 'Enter', 'Shift', 'Control', 'Alt', 'Meta', 'Escape', 'PageUp', 'PageDown', 'End', 'Home'],
  ...['ArrowLeft', 'ArrowUp', 'ArrowRight', 'ArrowDown', 'Insert', 'Delete'],
];

export const FUNCTION_KEYS = Array.from({ length: 12 }, (_, index) => `F${index + 1}`);
