import { Gdk, Gtk } from './gi.ts';

export type Shortcuts = [keys: string, act: () => unknown][];

/** Handles these keys before the page can trap them. Several keys for one action are separated by spaces. */
export function bindShortcuts(window: Gtk.Window, shortcuts: Shortcuts): void {
  const { CONTROL_MASK, SHIFT_MASK, MOD1_MASK } = Gdk.ModifierType;
  const acts = new Map(
    shortcuts.flatMap(([keys, act]) => keys.split(' ').map((key) => [Gtk.accelerator_parse(key).join(), act] as const)),
  );
  window.connect('key-press-event', (_, given) => {
    const event = given as unknown as Gdk.Event;
    const key = event.get_keyval()[1];
    const modifiers = event.get_state()[1] & (CONTROL_MASK | SHIFT_MASK | MOD1_MASK);
    // Shift may be a part of how the key is typed, as for "+".
    const isLetter = Gdk.keyval_to_lower(key) !== Gdk.keyval_to_upper(key);
    const act =
      acts.get([Gdk.keyval_to_lower(key), modifiers].join()) ??
      (isLetter ? undefined : acts.get([key, modifiers & ~SHIFT_MASK].join()));
    act?.();
    return act !== undefined;
  });
}
