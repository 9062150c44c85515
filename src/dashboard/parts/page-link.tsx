import { clip } from '../../common/text.ts';
import { canOpen } from '../../protocol/owner/library.ts';
import { Favicon } from './favicon.tsx';

/** A row's page. It opens in the Live view, never in the owner's own browser. */
export function PageLink({ url, title }: { url: string; title: string }) {
  const content = (
    <>
      <Favicon url={url} />
      <span class="one-line">{title || clip(url, 200)}</span>
      <span class="one-line muted grow">{title && clip(url, 200)}</span>
    </>
  );
  return canOpen(url) ? (
    <a class="entry row grow" href={`#live/open/${encodeURIComponent(url)}`} title={`Open ${clip(url, 500)}`}>
      {content}
    </a>
  ) : (
    <span
      class="entry row grow"
      title={
        url.includes('***')
          ? 'A secret was left out of this address, so it cannot be opened'
          : 'Scripts are kept, but never run'
      }
    >
      {content}
    </span>
  );
}
