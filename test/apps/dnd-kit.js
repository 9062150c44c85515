import { closestCenter, DndContext, PointerSensor, useSensor, useSensors } from '@dnd-kit/core';
import { arrayMove, SortableContext, useSortable } from '@dnd-kit/sortable';
import { createElement as h, useState } from 'react';
import { createRoot } from 'react-dom/client';

function Item({ id }) {
  const { attributes, listeners, setNodeRef, transform, transition } = useSortable({ id });
  const style = { padding: 12, transition, transform: transform && `translateY(${transform.y}px)` };
  return h('div', { id, ref: setNodeRef, style, ...attributes, ...listeners }, `Item ${id}`);
}

function App() {
  const [items, setItems] = useState([...'abcd']);
  window.state = () => items.join('');
  const activationConstraint = location.hash ? { delay: 250, tolerance: 5 } : { distance: 8 };
  const sensors = useSensors(useSensor(PointerSensor, { activationConstraint }));
  const onDragEnd = ({ active, over }) => setItems(arrayMove(items, items.indexOf(active.id), items.indexOf(over.id)));
  const list = h(SortableContext, { items }, ...items.map((id) => h(Item, { id, key: id })));
  return h(DndContext, { sensors, collisionDetection: closestCenter, onDragEnd }, list);
}

createRoot(document.getElementById('app')).render(h(App));
