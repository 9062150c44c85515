import type { FunctionComponent } from 'preact';
import type { IconName } from '../parts/icons.tsx';
import { Activity } from './activity/activity.tsx';
import { Approvals } from './approvals.tsx';
import { Bookmarks } from './bookmarks.tsx';
import { Downloads } from './downloads.tsx';
import { History } from './history.tsx';
import { Live } from './live/live.tsx';
import { Recorder } from './recorder/recorder.tsx';
import { Settings } from './settings/settings.tsx';

interface ViewEntry {
  name: string;
  title: string;
  icon: IconName;
  Content: FunctionComponent;
}

export const VIEWS: [ViewEntry, ...ViewEntry[]] = [
  { name: 'live', title: 'Live', icon: 'live', Content: Live },
  { name: 'approvals', title: 'Approvals', icon: 'approvals', Content: Approvals },
  { name: 'activity', title: 'Activity', icon: 'activity', Content: Activity },
  { name: 'bookmarks', title: 'Bookmarks', icon: 'bookmark', Content: Bookmarks },
  { name: 'history', title: 'History', icon: 'history', Content: History },
  { name: 'downloads', title: 'Downloads', icon: 'download', Content: Downloads },
  { name: 'recorder', title: 'Recorder', icon: 'record', Content: Recorder },
  { name: 'settings', title: 'Settings', icon: 'settings', Content: Settings },
];
