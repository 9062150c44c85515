/** Told with the next answer about a tab, unless it has loaded a page since. */
export const LATE_RESTORE =
  'This page loaded before its saved login was restored, so it may look signed out. Navigate to it again.';
