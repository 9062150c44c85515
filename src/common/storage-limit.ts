/** The most that is saved of one origin's localStorage and IndexedDB, keys and values together. */
export const MAX_STORAGE_CHARS = 1_000_000;
