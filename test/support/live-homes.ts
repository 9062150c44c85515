/** The scratch homes of this test file that have not been removed yet. */
export const liveHomes = new Set();
