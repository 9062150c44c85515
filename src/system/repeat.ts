/** Runs a background task at an interval, never twice at once, and gives the function that stops it. */
export function repeat(task: () => Promise<unknown>, intervalMs: number): () => void {
  const timer = setInterval(withoutOverlap(task), intervalMs).unref();
  return () => clearInterval(timer);
}

/** A failure is dropped: the next call meets its cause again, and has an agent to report it to. */
export function withoutOverlap(task: () => Promise<unknown>): () => Promise<void> {
  let isBusy = false;
  return async () => {
    if (isBusy) return;
    isBusy = true;
    await task().catch(() => {});
    isBusy = false;
  };
}
