/** Runs a task while holding something, such as a tab's turn. */
type Holder = (task: () => Promise<void>) => Promise<void>;

/** What a call holds, so that it can let go while it waits for the owner. */
export class Holds {
  private readonly held: { holder: Holder; release(): void }[] = [];

  async during<Result>(holder: Holder, run: () => Promise<Result>): Promise<Result> {
    const hold = { holder, release: await acquire(holder) };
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
      for (const hold of this.held) hold.release = await acquire(hold.holder);
    }
  }
}

function acquire(holder: Holder): Promise<() => void> {
  return new Promise((acquired, failed) => {
    holder(() => new Promise((release) => acquired(release))).catch(failed);
  });
}
