import type { FunctionComponent } from 'preact';
import type { IconName } from '../parts/icons.tsx';
import { Approvals } from './approvals.tsx';
import { Live } from './live/live.tsx';

interface ViewEntry {
  name: string;
  title: string;
  icon: IconName;
  Content: FunctionComponent;
}

export const VIEWS: [ViewEntry, ...ViewEntry[]] = [
  { name: 'live', title: 'Live', icon: 'live', Content: Live },
  { name: 'approvals', title: 'Approvals', icon: 'approvals', Content: Approvals },
];
