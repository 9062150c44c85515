/** The dashboard: the owner's side of the browser. */
import { ignoreSecondClicks } from './parts/one-gesture.ts';
import { FloatingView } from './views/live/live.tsx';
import './base.css';
import { render } from 'preact';
import { signIn } from './api.ts';
import { EmptyState } from './parts/layout.tsx';
import { Shell } from './shell.tsx';
import './narrow.css';

// A second link to a page that is open changes only the fragment.
addEventListener('hashchange', () => location.hash.startsWith('#link=') && location.reload());

// Only this dashboard's own views may make the browser open an address, and no link from outside.
if (location.hash.startsWith('#live/')) history.replaceState(null, '', '#live');

ignoreSecondClicks();

const problem = await signIn();
render(
  problem ? (
    <EmptyState icon="approvals" title={problem}>
      Run <code>mcp-browser open</code> for a new one.
    </EmptyState>
  ) : location.hash === '#float' ? (
    <FloatingView />
  ) : (
    <Shell />
  ),
  document.body,
);
