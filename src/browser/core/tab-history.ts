import { BoundedMap } from '../../common/bounded-map.ts';
import type { PageReply } from '../../protocol/page/messages.ts';

const MAX_PLACES = 200;

/** Where a tab stands in its history, which plain WebDriver does not tell. In doubt, both ways count as open. */
export class TabHistory {
  canGo = { back: false, forward: false };
  private readonly places = new BoundedMap<string, number>(MAX_PLACES);

  /** `isNewest`: the page came by a load of its own, and so stands at the end. */
  note(url: string, { length, isNewest }: PageReply['history']): void {
    const known = this.places.get(url);
    // An address that stands twice tells nothing.
    if (isNewest) this.places.set(url, known === undefined || known === length - 1 ? length - 1 : Number.NaN);
    const place = isNewest ? length - 1 : known;
    this.canGo = { back: length > 1 && place !== 0, forward: length > 1 && place !== length - 1 };
  }
}
