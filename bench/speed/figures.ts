import { atLeast } from '../checks';

export const sum = (values: number[]): number => values.reduce((total, value) => total + value);

export function median(values: number[]): number {
  const sorted = values.toSorted((a, b) => a - b);
  const middle = (sorted.length - 1) / 2;
  return (sorted[Math.floor(middle)]! + sorted[Math.ceil(middle)]!) / 2;
}

/** The median, then the least and the most. */
export function spread(values: number[]): string {
  const [middle, least, most] = [median(values), Math.min(...values), Math.max(...values)];
  return `${middle.toPrecision(3)} (${least.toPrecision(3)} to ${most.toPrecision(3)})`;
}

export const gigabytes = (bytes: number): string => `${(bytes / 1e9).toFixed(1)} GB`;

/** Prints both sides' rates, round by round on the same rows, and holds their ratio to a bound. */
export function compareRates(peer: string, ours: number[], theirs: number[], bound: number): void {
  const ratios = ours.map((rate, round) => rate / theirs[round]!);
  console.log(`  rows a second: ours ${spread(ours)}, ${peer} ${spread(theirs)}`);
  atLeast(bound, `times as fast, ${spread(ratios)}`, median(ratios));
}
