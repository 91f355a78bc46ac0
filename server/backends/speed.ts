/** The speed test: a chain of products of square matrices, long enough to hide a GPU's latency. */
export const PROBE = { size: 768, products: 6 };
const RUNS = 3;
const PATIENCE_SECONDS = 0.5;

/** The floating-point operations a second of `multiply`, which computes the probe's chain. */
export async function probeSpeed(multiply: () => Promise<unknown>): Promise<number> {
  // The first run also compiles, so it cannot show that a device is too slow to try again.
  const seconds: number[] = [];
  while (seconds.length < RUNS && (seconds[1] ?? 0) < PATIENCE_SECONDS) {
    const start = performance.now();
    await multiply();
    seconds.push((performance.now() - start) / 1000);
  }
  return (2 * PROBE.products * PROBE.size ** 3) / Math.min(...seconds);
}
