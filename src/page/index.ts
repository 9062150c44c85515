/** The page script. It runs once in each document: as that begins where the engine can, else at the daemon's first visit. */

import { BRIDGE_KEY } from '../common/page-messages.ts';
import { trackActivity } from './activity.ts';
import { guardAttendance } from './attendance.ts';
import { bridge } from './bridge.ts';
import { trackListeners } from './clickable.ts';
import { captureConsole } from './console.ts';
import { trackShadowRoots } from './dom.ts';
import { catchDownloads } from './downloads.ts';
import { announceChangesOnce } from './fields.ts';
import { answerOriginQuestions } from './frame-origin.ts';
import { isEarly } from './host.ts';
import { watchLandings } from './landing.ts';
import { trackLifecycle } from './lifecycle.ts';
import { logDocumentAndResources } from './network-log.ts';
import { handOverEvents } from './outbox.ts';
import { trackPasswords } from './passwords.ts';
import { trackRendering } from './rendering.ts';
import { trackRequests } from './requests.ts';
import { trackTimers } from './timers.ts';
import { catchChoosers } from './uploads.ts';
import { hostPageTools } from './webmcp/service.ts';

// First, so that a stray click is stopped before anything else hears of it.
watchLandings();
handOverEvents();
trackActivity();
trackTimers();
trackRequests();
trackRendering();
// Before the lifecycle, which would take a download for a navigation.
catchDownloads();
catchChoosers();
trackLifecycle();
trackShadowRoots();
trackListeners();
trackPasswords();
captureConsole();
if (!isEarly) logDocumentAndResources();
guardAttendance();
announceChangesOnce();
answerOriginQuestions();
hostPageTools();

Object.defineProperty(window, Symbol.for(BRIDGE_KEY), { value: bridge, configurable: true });
