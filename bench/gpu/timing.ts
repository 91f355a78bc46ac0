// Times pieces of work in the product, and the same in PyTorch (peer.py).
import { Meter, type Usage } from '../../harness/meter';
import type { Pair } from '../../server/backends/backend';
import { jsonFile, python, pythonAccepts } from '../python';
import { median, spread } from '../speed/figures';
import { secondsOf } from '../speed/jobs';

/** The first of `batches` or `searches` warms up. */
type PeerJob = { model: string; adapter?: string } & (
  { batches: Pair[][] } | { searches: Usage['decodings'][] }
);

/** Prints the times and counts of all pieces but the first, which loads and compiles. */
export async function timePieces<Thing>(
  device: string,
  held: { open: () => Promise<Thing>; close: (thing: Thing) => Promise<void> },
  pieces: ((thing: Thing) => Promise<unknown>)[],
): Promise<Usage[]> {
  const meter = new Meter();
  meter.start();
  const thing = await held.open();
  const [seconds, usages]: [number[], Usage[]] = [[], []];
  for (const piece of pieces) {
    usages.push(await meter.during(async () => seconds.push(await secondsOf(() => piece(thing)))));
  }
  await held.close(thing);
  meter.stop();

  const usual = (count: (usage: Usage) => number): number =>
    Math.round(median(usages.slice(1).map(count)));
  console.log(
    `  ${device}: ${spread(seconds.slice(1))} s, after a first of ${seconds[0]!.toPrecision(3)}`,
  );
  if (usual(({ runs }) => runs) > 0) {
    console.log(`    ${usual(({ nodes }) => nodes)} nodes in ${usual(({ runs }) => runs)} runs`);
  }
  const steps = ({ decodings }: Usage): number =>
    decodings.reduce((sum, { steps }) => sum + steps, 0);
  if (usual(steps) > 0) {
    console.log(
      `    ${usual(steps)} decoding steps of ${usual((usage) => usage.stepNodes / steps(usage))} nodes`,
    );
  }
  return usages;
}

export function timePeer(job: PeerJob): void {
  if (!pythonAccepts('import peft')) {
    console.log('  PyTorch and PEFT are not here, so they are not timed.');
    return;
  }
  const timings = JSON.parse(python('gpu/peer.py', jsonFile(job))) as Record<string, number[]>;
  for (const [how, seconds] of Object.entries(timings)) {
    console.log(`  PyTorch, ${how}: ${spread(seconds)} s`);
  }
}
