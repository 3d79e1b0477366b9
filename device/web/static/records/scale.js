// The marks along an axis.

/** Round numbers from `low` to `high`, with at most `gaps` spaces between them. */
export function ticks(low, high, gaps, steps = [1, 2, 5, 10, 20, 50, 100, 200, 500, 1000, 2000, 5000]) {
  const step = steps.find((size) => (high - low) / size <= gaps) ?? Math.ceil((high - low) / gaps);
  const first = Math.ceil(low / step);
  return Array.from({ length: Math.floor(high / step) - first + 1 }, (_, index) => (first + index) * step);
}
