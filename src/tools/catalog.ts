import { flowTools } from './flow.ts';
import { navigationTools } from './navigation.ts';
import { outputTools } from './output.ts';
import { pointerTools } from './pointer.ts';
import { readingTools } from './reading.ts';
import { scriptingTools } from './scripting.ts';
import { tabTools } from './tabs.ts';
import type { Tool } from './tool.ts';
import { typingTools } from './typing.ts';

export const FAMILIES: Record<string, Tool[]> = {
  Navigation: navigationTools,
  Tabs: tabTools,
  Reading: readingTools,
  Pointer: pointerTools,
  'Keys and forms': typingTools,
  Flow: flowTools,
  Output: outputTools,
  Scripts: scriptingTools,
};

export function catalog(set: 'core' | 'all'): Tool[] {
  return Object.values(FAMILIES)
    .flat()
    .filter((tool) => set === 'all' || tool.core);
}
