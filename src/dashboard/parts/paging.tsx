import { useState } from 'preact/hooks';
import type { Range, Slice } from '../../protocol/owner/library.ts';

const PAGE_SIZE = 100;

/** Goes back to the first page when `subject` changes. */
export function usePaging(subject: string): [Range, (offset: number) => void] {
  const [place, setPlace] = useState({ subject, offset: 0 });
  const offset = place.subject === subject ? place.offset : 0;
  return [{ offset, limit: PAGE_SIZE }, (next) => setPlace({ subject, offset: next })];
}

export function Pager(props: { range: Range; slice: Slice<unknown> | undefined; onPageChange(offset: number): void }) {
  const { range, slice } = props;
  if (!slice || (range.offset === 0 && !slice.hasMore)) return null;
  const movePage = (step: number) => {
    props.onPageChange(range.offset + step * range.limit);
    document.querySelector('main')?.scrollTo(0, 0);
  };
  return (
    <nav class="row" aria-label="Pages">
      <span class="muted grow">
        {slice.rows.length > 0 ? `${range.offset + 1} to ${range.offset + slice.rows.length}` : 'No more'}
      </span>
      <button type="button" disabled={range.offset === 0} onClick={() => movePage(-1)}>
        Previous
      </button>
      <button type="button" disabled={!slice.hasMore} onClick={() => movePage(1)}>
        Next
      </button>
    </nav>
  );
}
