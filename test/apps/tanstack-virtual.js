import { useVirtualizer, useWindowVirtualizer } from '@tanstack/react-virtual';
import { createElement as h, useRef } from 'react';
import { createRoot } from 'react-dom/client';

const OPTIONS = { count: 3000, estimateSize: () => 30 };

function rowsOf(list) {
  const row = ({ index, start }) =>
    h('div', { key: index, style: { position: 'absolute', transform: `translateY(${start}px)` } }, `Entry ${index}`);
  return h('div', { style: { height: list.getTotalSize(), position: 'relative' } }, list.getVirtualItems().map(row));
}

function InScroller() {
  const ref = useRef();
  const list = useVirtualizer({ ...OPTIONS, getScrollElement: () => ref.current });
  return h('div', { ref, style: { height: 300, overflow: 'auto' } }, rowsOf(list));
}

const InWindow = () => rowsOf(useWindowVirtualizer(OPTIONS));

createRoot(document.getElementById('app')).render(h(location.search ? InWindow : InScroller));
