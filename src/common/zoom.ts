const STEPS = [0.3, 0.5, 0.67, 0.8, 0.9, 1, 1.1, 1.25, 1.5, 1.75, 2, 2.5, 3];

/** One step in or out, or back to 100% for 0. */
export function stepZoom(now: number, direction: 1 | 0 | -1): number {
  if (direction === 0) return 1;
  return (
    (direction > 0 ? STEPS.find((step) => step > now + 0.01) : STEPS.filter((step) => step < now - 0.01).at(-1)) ?? now
  );
}
