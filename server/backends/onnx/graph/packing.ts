import type { Random } from '../../../system/random';
import type { Pair } from '../../backend';
import { byLength } from '../../batching';
import { poolDraws } from '../../mask-pool';
import type { Network, Stream } from '../../ops';
import type { Provider } from './graph';
import { MASKED } from './position-bias';
import type { Feeds, Runtime } from './runtime';

/** How many rectangles attention cuts a batch into. A CPU pays for padding, and a GPU for nodes. */
export const GROUPS: Record<Provider, number> = { cpu: 4, webgpu: 1 };

type Rows = readonly (readonly number[])[];
type GroupPart = 'places' | 'keyMask' | 'real' | 'positions' | 'draws';

export function groupInput(stream: Stream, group: number, part: GroupPart): string {
  return `${stream}.${group}.${part}`;
}

/** The inputs that describe a batch of pairs to a graph. */
export function pairFeeds(
  runtime: Runtime,
  network: Network,
  pairs: readonly Pair[],
  dropout?: Random,
  groupCount = GROUPS[runtime.options.provider],
): Feeds {
  const lookups = pairs.map((pair) => network.lookups(pair));
  const sources = lookups.map(({ source }) => source);
  const targets = lookups.map(({ target }) => target);
  let end = 0;
  const selected = lookups.flatMap(({ source, target }) => {
    const start = (end += source.length) - source.length;
    return target.map((place) => start + place);
  });
  const labels = pairs.flatMap((pair) => pair.targetIds);
  const used = [...new Set([...sources, ...targets].flat())];
  const groups = groupsOf(sources, groupCount);
  return {
    ...streamFeeds(runtime, network.heads, 'source', sources, groups, dropout),
    ...streamFeeds(runtime, network.heads, 'target', targets, groups, dropout),
    'position.ids': runtime.indices(sources.flatMap((row) => [...row.keys()])),
    'segment.ids': runtime.indices(lookups.flatMap(({ segment = [] }) => segment)),
    'selected.ids': runtime.indices(selected),
    'selected.rows': runtime.longs(selected, [selected.length, 1]),
    labels: runtime.indices(labels, [labels.length, 1]),
    'used.ids': runtime.indices(used, [used.length, 1]),
    'used.rows': runtime.longs(used, [used.length, 1]),
  };
}

/** A stream's tokens end to end, and the indices that turn them into groups and back. */
export function streamFeeds(
  runtime: Runtime,
  heads: number,
  stream: Stream,
  rows: Rows,
  groups: Rows,
  dropout?: Random,
): Feeds {
  const ids = rows.flat();
  const packedPlaces = new Int32Array(ids.length * heads);
  const feeds: Feeds = {
    [`${stream}.ids`]: runtime.indices(ids),
    [`${stream}.places`]: runtime.indices(packedPlaces),
  };
  if (dropout) feeds[`${stream}.draws`] = runtime.indices(poolDraws(ids.length, dropout));
  // Drawn for the packed tokens, so that every device drops the same weights whatever its groups.
  const headDraws = dropout && poolDraws(ids.length * heads, dropout);

  let offset = 0;
  for (const [group, members] of groups.entries()) {
    const { places, real, count, length } = rectangle(rows, members, heads);
    for (const [at, place] of places.entries()) {
      const token = Math.floor(at / (heads * length)) * length + (at % length);
      if (real[token]) packedPlaces[place] = offset + at;
    }
    offset += places.length;

    const name = (part: GroupPart): string => groupInput(stream, group, part);
    feeds[name('places')] = runtime.indices(places, [count, heads, length]);
    feeds[name('real')] = runtime.floats(real, [count, 1, length, 1]);
    feeds[name('keyMask')] = runtime.floats(keyMaskOf(real), [count, 1, 1, length]);
    feeds[name('positions')] = runtime.floats([...Array(length).keys()]);
    if (headDraws) {
      const draws = places.map((place) => headDraws[place]!);
      feeds[name('draws')] = runtime.indices(draws, [count, heads, length]);
    }
  }
  return feeds;
}

export interface Rectangle {
  count: number;
  length: number;
  /** [count, heads, length]: where each head of each token lies among the packed ones. */
  places: Int32Array;
  /** [count, length]: 1 for a token, 0 for padding. */
  real: Float32Array;
}

/** Some of the rows, padded to their longest or to `least`. With no members, it is all padding. */
export function rectangle(
  rows: Rows,
  members: readonly number[],
  heads: number,
  least = 1,
): Rectangle {
  const count = Math.max(1, members.length);
  const length = Math.max(least, ...members.map((row) => rows[row]!.length));
  const places = new Int32Array(count * heads * length);
  const real = new Float32Array(count * length);
  for (const [member, row] of members.entries()) {
    const start = rows.slice(0, row).reduce((sum, earlier) => sum + earlier.length, 0);
    for (let token = 0; token < rows[row]!.length; token++) {
      real[member * length + token] = 1;
      for (let head = 0; head < heads; head++) {
        places[(member * heads + head) * length + token] = (start + token) * heads + head;
      }
    }
  }
  return { count, length, places, real };
}

export function keyMaskOf(real: Float32Array): Float32Array {
  return real.map((isReal) => (isReal ? 0 : MASKED));
}

/** Cuts the rows, in order of length, into the `count` runs with the fewest scores to compute. */
export function groupsOf(rows: Rows, count: number): number[][] {
  const order = byLength(rows);
  // best[n] is the cheapest way to cut the first n rows into the groups so far.
  let best = [0, ...order.map(() => Infinity)].map((cost) => ({ cost, groups: [] as number[][] }));
  for (let group = 0; group < count; group++) {
    best = best.map((_, end, before) => {
      const longest = end === 0 ? 0 : rows[order[end - 1]!]!.length;
      const costs = before
        .slice(0, end + 1)
        .map(({ cost }, start) => cost + (end - start) * longest ** 2);
      const cost = Math.min(...costs);
      const start = costs.lastIndexOf(cost);
      return { cost, groups: [...before[start]!.groups, order.slice(start, end)] };
    });
  }
  return best.at(-1)!.groups;
}
