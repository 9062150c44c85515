/** The newest entries of one kind, with a running count so that a reader can ask what is new. */
export class BoundedLog<Entry> {
  private kept: Entry[] = [];
  private added = 0;

  constructor(private readonly capacity: number) {}

  get entries(): Entry[] {
    return this.kept.slice(-this.capacity);
  }

  get count(): number {
    return this.added;
  }

  add(entry: Entry): void {
    this.added++;
    if (this.kept.push(entry) >= this.capacity * 2) this.kept = this.entries;
  }

  since(count: number): Entry[] {
    return count < this.added ? this.entries.slice(count - this.added) : [];
  }

  clear(): void {
    this.kept = [];
  }
}
