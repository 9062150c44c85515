/** Runs a task while holding something, such as a tab's turn. */
type Lock = (task: () => Promise<void>) => Promise<void>;

/** What a call holds, so that it can let go while it waits for the owner. */
export class CallLocks {
  private readonly held: { lock: Lock; release(): void }[] = [];

  async during<Result>(lock: Lock, run: () => Promise<Result>): Promise<Result> {
    const hold = { lock, release: await acquire(lock) };
    this.held.push(hold);
    try {
      return await run();
    } finally {
      this.held.pop();
      hold.release();
    }
  }

  async without(wait: () => Promise<unknown>): Promise<void> {
    for (const hold of this.held.toReversed()) hold.release();
    try {
      await wait();
    } finally {
      for (const hold of this.held) hold.release = await acquire(hold.lock);
    }
  }
}

function acquire(lock: Lock): Promise<() => void> {
  return new Promise((acquired, failed) => {
    lock(() => new Promise((release) => acquired(release))).catch(failed);
  });
}
