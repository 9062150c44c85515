/**
 * Runs a background task at an interval, never twice at once, and gives the function that stops it. A failure is
 * dropped: the next call meets its cause again, and has an agent to report it to.
 */
export function repeat(task: () => Promise<unknown>, intervalMs: number): () => void {
  let isBusy = false;
  const timer = setInterval(async () => {
    if (isBusy) return;
    isBusy = true;
    await task().catch(() => {});
    isBusy = false;
  }, intervalMs).unref();
  return () => clearInterval(timer);
}
