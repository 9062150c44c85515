import { BoundedMap } from '../../common/bounded-map.ts';
import { stateFor } from '../../common/state-for.ts';
import type { Backend } from '../../engine/backend.ts';
import type { Profile } from './profile.ts';

const given = stateFor<Backend, BoundedMap<string, string>>(() => new BoundedMap(100));

/** The HTTP login that the running browser has been given for an origin, as `user:password`. */
export function givenHttpLogin({ backend }: Profile, origin: string): string | undefined {
  return backend && given(backend).get(origin);
}

export function noteHttpLogin({ backend }: Profile, origin: string, login: string | undefined): void {
  if (!backend) return;
  if (login === undefined) given(backend).delete(origin);
  else given(backend).set(origin, login);
}
