import { useOneAtATime } from './one-gesture.ts';

/** Strokes on a grid of 24. */
const PATHS = {
  live: 'M3 5h18v12H3zM8 21h8M12 17v4',
  approvals: 'M12 3l8 3v6c0 4.5-3.5 8-8 9-4.5-1-8-4.5-8-9V6zM9 12l2 2 4-4',
  activity: 'M3 12h4l3-8 4 16 3-8h4',
  bookmark: 'M6 3h12v18l-6-4-6 4z',
  history: 'M12 3a9 9 0 1 0 0 18 9 9 0 0 0 0-18zM12 7v5l3 2',
  download: 'M12 4v11M7 11l5 5 5-5M5 20h14',
  upload: 'M12 16V5M7 9l5-5 5 5M5 20h14',
  record: 'M12 3a9 9 0 1 0 0 18 9 9 0 0 0 0-18zM12 9a3 3 0 1 0 0 6 3 3 0 0 0 0-6z',
  settings: 'M4 7h9M17 7h3M4 17h3M11 17h9M15 5a2 2 0 1 0 0 4 2 2 0 0 0 0-4zM9 15a2 2 0 1 0 0 4 2 2 0 0 0 0-4z',
  back: 'M15 5l-7 7 7 7',
  forward: 'M9 5l7 7-7 7',
  up: 'M5 15l7-7 7 7',
  down: 'M5 9l7 7 7-7',
  reload: 'M20 12a8 8 0 1 1-2.5-5.8M20 4v5h-5',
  close: 'M6 6l12 12M18 6L6 18',
  plus: 'M12 5v14M5 12h14',
  minus: 'M5 12h14',
  search: 'M11 4a7 7 0 1 0 0 14 7 7 0 0 0 0-14zM16 16l5 5',
  float: 'M3 5h18v14H3zM12 12h6v4h-6z',
  folder: 'M3 6h6l2 2h10v11H3z',
  page: 'M6 3h8l4 4v14H6zM14 3v4h4',
  edit: 'M4 20l1-4L17 4l3 3L8 19z',
  delete: 'M5 7h14M9 7V4h6v3M7 7l1 13h8l1-13',
  copy: 'M9 9h11v11H9zM5 15H4V4h11v1',
  play: 'M7 4l13 8-13 8z',
  more: 'M6 6l6 6-6 6M13 6l6 6-6 6',
  bar: 'M3 5h18v14H3zM3 10h18',
  theme: 'M20 14A8 8 0 1 1 10 4a7 7 0 0 0 10 10z',
};

export type IconName = keyof typeof PATHS;

export function Icon({ name }: { name: IconName }) {
  return (
    <svg class="icon" viewBox="0 0 24 24" aria-hidden="true">
      <path d={PATHS[name]} />
    </svg>
  );
}

/** `repeats`: each of several quick clicks counts, as for zooming. */
export function IconButton(props: {
  icon: IconName;
  label: string;
  onClick(): unknown;
  disabled?: boolean;
  repeats?: boolean;
}) {
  const actOnce = useOneAtATime(props.onClick);
  return (
    <button
      type="button"
      class="icon-button"
      aria-label={props.label}
      title={props.label}
      disabled={props.disabled ?? false}
      data-repeats={props.repeats}
      onClick={() => void (props.repeats ? props.onClick() : actOnce())}
    >
      <Icon name={props.icon} />
    </button>
  );
}
