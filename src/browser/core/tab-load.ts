/** Whether a tab shows its page or waits for another. WebDriver tells neither, so it is worked out from two sources. */

import { withoutFragment } from '../../common/address.ts';
import { ARRIVAL_TURNS } from '../../common/times.ts';
import type { DocumentStatus } from '../../protocol/page/watch.ts';

/** What the top document says of itself. */
export interface PageFacts extends Pick<DocumentStatus, 'documentUrl' | 'abandonedLoads' | 'failure' | 'leftFor'> {
  doc: string | undefined;
  url: string;
  isLeaving: boolean;
}

export class TabLoad {
  /** `unconfirmed`: a new document, which may be leaving unheard since before the page script came. */
  phase: 'unconfirmed' | 'shown' | 'pending' = 'unconfirmed';
  /** The address that the tab was last seen, or asked, to load. */
  destination: string | undefined;
  /** On an error page, the address that failed. The browser gives it as the tab's, though the page is `about:blank`. */
  failedAddress: string | undefined;
  private doc: string | undefined;
  private abandonedLoads = 0;
  /** For how many looks in a row the page has been leaving while the browser loads nothing else. */
  private stays = 0;

  /** Whether the browser must be asked before input goes to this document. */
  isUnsure(doc: string | undefined): boolean {
    return doc !== this.doc || this.phase !== 'shown';
  }

  /** An action begins, to which an earlier load's end is no news. */
  begin(): void {
    if (this.phase !== 'pending') this.destination = undefined;
  }

  see({ doc, isLeaving, abandonedLoads }: PageFacts): void {
    if (doc !== this.doc) Object.assign(this, { doc, phase: 'unconfirmed', failedAddress: undefined, abandonedLoads });
    if (isLeaving || abandonedLoads > this.abandonedLoads) this.phase = 'pending';
    this.abandonedLoads = abandonedLoads;
  }

  /** The browser's address is already that of a load which is under way or has failed. */
  hear(address: string, { documentUrl, url, isLeaving, failure }: PageFacts): void {
    // The page is not shown a text fragment (`#:~:text=`), and the browser is.
    const isOwn = [documentUrl, url].map(withoutFragment).includes(withoutFragment(address));
    const isElsewhere = !isOwn && address !== this.failedAddress;
    if (isElsewhere) this.destination = address;
    if (failure && !isLeaving) this.failedAddress ??= address;
    const isRedirecting = [address, url].every((each) => /^https?:/.test(each));
    const isOnItsWay = isElsewhere && !failure && (this.phase === 'pending' || isRedirecting);
    this.phase = isLeaving || isOnItsWay ? 'pending' : 'shown';
    this.stays = isLeaving && !isElsewhere ? this.stays + 1 : 0;
  }

  /**
   * A page learns from its next frame that a load has ended without replacing it, and a hidden one gets none. The browser's
   * address tells instead, unless the load may be of that very address and is the action's own, such as a reload.
   */
  seemsAbandoned({ leftFor, documentUrl }: PageFacts, isOlderThanAction: boolean): boolean {
    const target = this.destination ?? leftFor ?? documentUrl;
    return (
      this.stays >= ARRIVAL_TURNS && (isOlderThanAction || withoutFragment(target) !== withoutFragment(documentUrl))
    );
  }
}
