// A broken bound makes the benchmark exit with 1.

export function check(what: string, value: number, holds: boolean): void {
  const figure = Number.isInteger(value) ? value : value.toPrecision(3);
  console.log(`  ${holds ? 'ok  ' : 'FAIL'} ${what}: ${figure}`);
  if (!holds) process.exitCode = 1;
}

export const atMost = (bound: number, what: string, value: number): void =>
  check(`${what} (at most ${bound})`, value, value <= bound);

export const atLeast = (bound: number, what: string, value: number): void =>
  check(`${what} (at least ${bound})`, value, value >= bound);

export function atLeastSame(bound: number, what: string, ours: unknown[], theirs: unknown[]): void {
  const same = ours.filter((value, at) => String(value) === String(theirs[at])).length;
  check(`${what}, the same of ${ours.length} (at least ${bound})`, same, same >= bound);
}
