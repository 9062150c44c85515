import type { FunctionComponent } from 'preact';
import type { IconName } from '../parts/icons.tsx';
import { Approvals } from './approvals.tsx';

interface ViewEntry {
  name: string;
  title: string;
  icon: IconName;
  Content: FunctionComponent;
}

export const VIEWS: [ViewEntry, ...ViewEntry[]] = [
  { name: 'approvals', title: 'Approvals', icon: 'approvals', Content: Approvals },
];
