/** Things that last for one test. */
import { onTestFinished } from 'vitest';
import { Home } from './daemon.ts';
import { Site } from './site.ts';

export function scratchHome(): Home {
  const home = new Home();
  onTestFinished(() => home.remove());
  return home;
}

export async function scratchSite(): Promise<Site> {
  const site = await new Site().listen();
  onTestFinished(() => site.close());
  return site;
}
