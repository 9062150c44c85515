/** Answers HTTP login prompts. A login that came in an address would be stored with it, as a service worker's is. */
import { WebKit } from './gi.ts';

const byOrigin = new Map<string, string>();

/** `login` is `user:password`. */
export function setHttpLogin(origin: string, login: string): void {
  byOrigin.set(origin, login);
}

/** False if there is no login for it, or the server has just refused that. */
export function answerLoginPrompt(request: WebKit.AuthenticationRequest): boolean {
  const login = byOrigin.get(request.get_security_origin().to_string() ?? '');
  if (login === undefined || request.is_for_proxy() || request.is_retry()) return false;
  const [user = '', ...password] = login.split(':');
  request.authenticate(WebKit.Credential.new(user, password.join(':'), WebKit.CredentialPersistence.FOR_SESSION));
  return true;
}
