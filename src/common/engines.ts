export const ENGINE_NAMES = ['safari', 'safari-preview', 'webkitgtk', 'minibrowser'] as const;
export type EngineName = (typeof ENGINE_NAMES)[number];
