import type { FunctionComponent } from 'preact';
import type { IconName } from '../parts/icons.tsx';
import { Approvals } from './approvals.tsx';
import { Bookmarks } from './bookmarks.tsx';
import { Downloads } from './downloads.tsx';
import { History } from './history.tsx';

interface ViewEntry {
  name: string;
  title: string;
  icon: IconName;
  Content: FunctionComponent;
}

export const VIEWS: [ViewEntry, ...ViewEntry[]] = [
  { name: 'approvals', title: 'Approvals', icon: 'approvals', Content: Approvals },
  { name: 'bookmarks', title: 'Bookmarks', icon: 'bookmark', Content: Bookmarks },
  { name: 'history', title: 'History', icon: 'history', Content: History },
  { name: 'downloads', title: 'Downloads', icon: 'download', Content: Downloads },
];
