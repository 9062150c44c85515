/** A deletion that is given an `undoId` can be taken back under it for a minute. */
export interface Undoable {
  undoId?: string | undefined;
}

export interface UndoApi {
  run(body: { id: string }): void;
}
