/** A small seeded generator (a Weyl sequence through an integer hash): one seed, one run. */
export class Random {
  /** All that decides the numbers to come. */
  state: number;

  constructor(seed: number) {
    this.state = mix(seed);
  }

  /** One that goes on from a `state` that another had. */
  static at(state: number): Random {
    return Object.assign(new Random(0), { state });
  }

  /** A whole number in [0, bound). */
  below(bound: number): number {
    return Math.floor(this.fraction() * bound);
  }

  /** A number in [0, 1). */
  fraction(): number {
    this.state = (this.state + 0x9e3779b9) | 0;
    return mix(this.state) / 2 ** 32;
  }

  shuffled<T>(items: readonly T[]): T[] {
    const result = [...items];
    for (let last = result.length - 1; last > 0; last--) {
      const other = this.below(last + 1);
      [result[last], result[other]] = [result[other] as T, result[last] as T];
    }
    return result;
  }
}

function mix(value: number): number {
  value = Math.imul(value ^ (value >>> 16), 0x85ebca6b);
  value = Math.imul(value ^ (value >>> 13), 0xc2b2ae35);
  return (value ^ (value >>> 16)) >>> 0;
}
