/** The speed test is a chain of this many products of square matrices. */
export const PROBE_PRODUCTS = 6;
/** They grow until a run is long enough to hide a GPU's few milliseconds of latency. */
const SIZES = [384, 512, 768, 1024, 1536, 2048, 3072];
const LONG_ENOUGH_SECONDS = 0.04;
const RUNS = 3;

/** Readies the chain for matrices of a size, and returns what computes it. */
type Probe = (size: number) => () => Promise<unknown>;

/** Floating-point operations a second. */
export async function probeSpeed(probe: Probe): Promise<number> {
  let speed = 0;
  for (const size of SIZES) {
    const seconds = await shortestRun(probe(size));
    speed = Math.max(speed, (2 * PROBE_PRODUCTS * size ** 3) / seconds);
    if (seconds >= LONG_ENOUGH_SECONDS) break;
  }
  return speed;
}

/** A run may be long because it compiles, or is interrupted, so a long one is tried again. */
async function shortestRun(multiply: () => Promise<unknown>): Promise<number> {
  let shortest = Infinity;
  for (let run = 0; run < RUNS && shortest >= LONG_ENOUGH_SECONDS; run++) {
    const start = performance.now();
    await multiply();
    shortest = Math.min(shortest, (performance.now() - start) / 1000);
  }
  return shortest;
}
