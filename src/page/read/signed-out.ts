import { isVisible } from '../dom/visibility.ts';

const MAX_CONTROLS = 2000;
const SAYS_SO = /\b((signed|logged) (out|off)|not (signed|logged) in|anonymous|guest|stranger|unauthori[sz]ed)\b/i;
const WAY_IN =
  /\b(sign|log)[ _-]?(in|on)\b|anmelden|connexion|se connecter|iniciar sesi|accedi|inloggen|entrar|войти|ログイン|登录|로그인/i;
const WAY_OUT =
  /\b(sign|log)[ _-]?(out|off)\b|abmelden|déconne|cerrar sesi|\besci\b|uitloggen|\bsair\b|выйти|ログアウト|退出|로그아웃/i;

/** Whether the page treats its visitor as a stranger. */
export function looksSignedOut(): boolean {
  const text = document.body?.innerText ?? '';
  // In a longer text such a word is likely to be about something else.
  if (SAYS_SO.test(`${document.title} ${text.length < 200 ? text : ''}`)) return true;
  const controls = [...document.querySelectorAll('a[href],button,input[type=submit]')].slice(0, MAX_CONTROLS);
  const wordsOf = (control: Element) =>
    `${control.textContent?.trim().slice(0, 60)} ${control.getAttribute('href') ?? control.getAttribute('value')}`;
  if (controls.some((control) => WAY_OUT.test(wordsOf(control)))) return false;
  const passwords = document.querySelectorAll('input[type=password]:not([autocomplete=new-password])');
  return [...passwords, ...controls.filter((control) => WAY_IN.test(wordsOf(control)))].some(isVisible);
}
