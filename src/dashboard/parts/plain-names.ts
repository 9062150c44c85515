import type { Decision, Permission } from '../../common/permissions.ts';

/** The daemon's own names, as the owner reads them. */

const TOOLS: Record<string, string> = {
  accessibility_tree: 'Read the outline',
  eval_js: 'Run a script in the page',
  current_url: 'Read the address',
  current_title: 'Read the title',
  pdf_export: 'Save as PDF',
  render_html: 'Show HTML',
  ask_user: 'Ask you',
  console_logs: 'Read the console',
  network_log: 'Read the requests',
};

const OUTCOMES: Record<string, string> = {
  invalid_argument: 'wrong arguments',
  stale_ref: 'page had changed',
  not_actionable: 'could not be done',
  navigation_failed: 'did not load',
  approval_pending: 'waits for you',
};

export const PERMISSION_NAMES: Record<Permission, string> = {
  download: 'Downloads',
  upload: 'Uploads',
  dialog_accept: 'OK in dialogs',
  dialog_dismiss: 'Cancel in dialogs',
  page_tool: 'Page tools',
  clear_session: 'Signing out',
  eval: 'Scripts',
  cookies: 'Cookies',
  secret: 'Secrets',
  sensitive: 'Sensitive sites',
  external_url: 'Other apps',
  file_url: 'Local files',
  signed_in: 'Signed-in sites',
  cross_site: 'Text across sites',
  task: 'Tasks',
  save_script: 'Saving scripts',
};

const spaced = (name: string) => name.replaceAll('_', ' ');

export function toolName(tool: string): string {
  return Object.hasOwn(TOOLS, tool) ? String(TOOLS[tool]) : spaced(tool).replace(/^./, (first) => first.toUpperCase());
}

export function outcomeName(code: string): string {
  return OUTCOMES[code] ?? spaced(code);
}

export function describeDecision({ permission, origin, ruling, by }: Decision): string {
  const who = by
    .replace(/^rule sites\..*/, 'your rule for this site')
    .replace(/^rule page_tools\..*/, 'your rule for this tool')
    .replace(/^rule of the task.*/, 'the task that you approved')
    .replace(/^rule for ten minutes/, 'you, for ten minutes')
    .replace(/^rule .*/, 'your general rule')
    .replace(/^the owner/, 'you');
  const what = `${PERMISSION_NAMES[permission] ?? permission}${origin ? ` on ${origin}` : ''}`;
  return `${what}: ${ruling === 'allow' ? 'allowed' : 'denied'}${by.startsWith('void: ') ? `, since ${by.slice(6)}` : ` by ${who}`}`;
}
