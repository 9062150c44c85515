/** From loosest to strictest. */
export const RULINGS = ['allow', 'ask', 'deny'] as const;
export type Ruling = (typeof RULINGS)[number];

export const DEFAULT_RULINGS = {
  download: 'ask',
  upload: 'ask',
  dialog_accept: 'ask',
  dialog_dismiss: 'allow',
  page_tool: 'ask',
  clear_session: 'ask',
  eval: 'allow',
  cookies: 'allow',
  sensitive: 'ask',
  external_url: 'ask',
  file_url: 'deny',
} as const satisfies Record<string, Ruling>;

export type Permission = keyof typeof DEFAULT_RULINGS;
export const PERMISSIONS = Object.keys(DEFAULT_RULINGS) as Permission[];
