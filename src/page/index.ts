/** The page script. It runs once in each document: at its start if the engine can, else at the daemon's first call. */

import { BRIDGE_KEY } from '../protocol/page/messages.ts';
import { bridge, cutOffCallsAtFreeze } from './bridge.ts';
import { trackListeners } from './dom/clickable.ts';
import { answerOriginQuestions } from './dom/frame-origin.ts';
import { trackPasswords } from './dom/passwords.ts';
import { trackShadowRoots } from './dom/tree.ts';
import { runsBeforePage } from './injection.ts';
import { runCommandsOfChords } from './input/command-chords.ts';
import { catchDownloads } from './input/downloads.ts';
import { followPresses } from './input/drag-and-drop.ts';
import { suppressRepeatedChangeEvents } from './input/fields.ts';
import { trackFocus } from './input/focus.ts';
import { followSubmissions } from './input/forms.ts';
import { guardAgainstStrayKeys } from './input/key-guard.ts';
import { trackInputDelivery } from './input/landing.ts';
import { holdBackRequests } from './input/requests-behind.ts';
import { scrollAtOnceWhileHidden } from './input/script-keys/paging.ts';
import { awaitGestureKey } from './input/script-pointer/in-gesture.ts';
import { setUpScriptPointer } from './input/script-pointer/index.ts';
import { guardSendings } from './input/sending-guard.ts';
import { followTyping } from './input/typed-text.ts';
import { catchFileChoosers } from './input/uploads.ts';
import { trackActivity } from './observe/activity.ts';
import { captureConsole } from './observe/console.ts';
import { isolatePageFromDriver } from './observe/driver-presence.ts';
import { trackHandOffs } from './observe/hand-offs.ts';
import { standInForFrames } from './observe/hidden-frames.ts';
import { feedHiddenObservers } from './observe/hidden-observers.ts';
import { trackLifecycle } from './observe/lifecycle.ts';
import { trackLocalWork } from './observe/local-work.ts';
import { trackFieldChanges } from './observe/mutations.ts';
import { logDocumentAndResources, logFormBodies } from './observe/network-log.ts';
import { keepEventsAcrossLoads } from './observe/outbox.ts';
import { notePageStarts } from './observe/page-start.ts';
import { trackRendering } from './observe/rendering.ts';
import { trackRequests } from './observe/requests.ts';
import { trackTimers } from './observe/timers.ts';
import { trackUnsavedWork } from './observe/unsaved-work.ts';
import { awaitOverrides } from './overrides/index.ts';
import { hostPageTools } from './webmcp/daemon-api.ts';

// First, so that a stray click is stopped before anything else hears of it.
trackInputDelivery();
guardAgainstStrayKeys();
guardSendings();

awaitGestureKey();
runCommandsOfChords();
keepEventsAcrossLoads();
trackActivity();
trackTimers();
trackRequests();
trackLocalWork();
trackHandOffs();
trackFieldChanges();
logFormBodies();
trackRendering();
// Our own window keeps drawing the tabs that agents use.
if (!runsBeforePage) standInForFrames();
if (!runsBeforePage) feedHiddenObservers();
if (!runsBeforePage) scrollAtOnceWhileHidden();
// Before the lifecycle, which would take a download for a navigation.
catchDownloads();
holdBackRequests();
catchFileChoosers();
followSubmissions();
followPresses();
followTyping();
trackFocus();

setUpScriptPointer();
trackLifecycle();
notePageStarts();
trackShadowRoots();
trackListeners();
trackPasswords();
captureConsole();
if (!runsBeforePage) logDocumentAndResources();
isolatePageFromDriver();
suppressRepeatedChangeEvents();
answerOriginQuestions();
hostPageTools();
awaitOverrides();
trackUnsavedWork();
cutOffCallsAtFreeze();

Object.defineProperty(window, Symbol.for(BRIDGE_KEY), { value: bridge, configurable: true });
