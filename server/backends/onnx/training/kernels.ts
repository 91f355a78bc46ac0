import { BETA1, BETA2 } from '../../adamw';
import { type Slot, SLOTS } from '../../backend';
import { assemble } from '../../wasm/assembler';

/**
 * The optimiser's arithmetic as WebAssembly SIMD loops: one pass over memory each, where graph
 * nodes would take a dozen. A loop runs over the bytes [at, end) of the first slot, four numbers at
 * a time, and finds a number's other slots at multiples of `stride`.
 */
export interface Kernels {
  squares(at: number, end: number): number;
  /** Returns Σ gradient² and Σ fisher · (weight − anchor)². */
  penalise(at: number, end: number, pull: number): [number, number];
  adamw(
    at: number,
    end: number,
    factor: number,
    shrink: number,
    step: number,
    epsilon: number,
  ): void;
  addToFisher(at: number, end: number, factor: number): void;
}

const get = (local: string): string => `(local.get $${local})`;
const set = (local: string, value: string): string => `(local.set $${local} ${value})`;
const address = (slot: Slot): string =>
  `(i32.add ${get('at')} (i32.mul (global.get $stride) (i32.const ${SLOTS.indexOf(slot)})))`;
const load = (slot: Slot): string => `(v128.load ${address(slot)})`;
const store = (slot: Slot, value: string): string => `(v128.store ${address(slot)} ${value})`;
const argument = (name: string): string => `(f32x4.splat ${get(name)})`;
const constant = (value: number): string => `(v128.const f32x4 ${`${value} `.repeat(4)})`;
const binary = (operator: string) => (a: string, b: string) => `(f32x4.${operator} ${a} ${b})`;
const [add, sub, mul, div] = [binary('add'), binary('sub'), binary('mul'), binary('div')];
const increase = (local: string, value: string): string => set(local, add(get(local), value));
const blend = (beta: number, old: string, fresh: string): string =>
  add(mul(constant(beta), old), mul(constant(1 - beta), fresh));
const total = (local: string): string =>
  [0, 1, 2, 3]
    .map((lane) => `(f32x4.extract_lane ${lane} ${get(local)})`)
    .reduce((sum, lane) => `(f32.add ${sum} ${lane})`);

function kernel(name: keyof Kernels, parameters: string[], body: string[], sums: string[]): string {
  return `(func (export "${name}") (param $at i32) (param $end i32)
    ${parameters.map((parameter) => `(param $${parameter} f32)`).join(' ')}
    (result ${'f32 '.repeat(sums.length)})
    ${['g', 'm', 'v', 'moved', 'pulled', ...sums].map((local) => `(local $${local} v128)`).join(' ')}
    (loop $next
      ${body.join('\n')}
      (br_if $next (i32.lt_u (local.tee $at (i32.add ${get('at')} (i32.const 16))) ${get('end')})))
    ${sums.map(total).join(' ')})`;
}

const squared = mul(get('g'), get('g'));

const SOURCE = `(module
  (import "bank" "memory" (memory 1))
  (import "bank" "stride" (global $stride i32))
  ${kernel('squares', [], [set('g', load('gradient')), increase('squares', squared)], ['squares'])}
  ${kernel(
    'penalise',
    ['pull'],
    [
      set('moved', sub(load('weight'), load('anchor'))),
      set('pulled', mul(load('fisher'), get('moved'))),
      set('g', add(load('gradient'), mul(argument('pull'), get('pulled')))),
      store('gradient', get('g')),
      increase('squares', squared),
      increase('drift', mul(get('pulled'), get('moved'))),
    ],
    ['squares', 'drift'],
  )}
  ${kernel(
    'adamw',
    ['factor', 'shrink', 'step', 'epsilon'],
    [
      set('g', mul(load('gradient'), argument('factor'))),
      set('m', blend(BETA1, load('moment'), get('g'))),
      set('v', blend(BETA2, load('variance'), squared)),
      set('moved', div(get('m'), add(`(f32x4.sqrt ${get('v')})`, argument('epsilon')))),
      store(
        'weight',
        sub(mul(load('weight'), argument('shrink')), mul(argument('step'), get('moved'))),
      ),
      store('moment', get('m')),
      store('variance', get('v')),
      store('gradient', constant(0)),
    ],
    [],
  )}
  ${kernel(
    'addToFisher',
    ['factor'],
    [
      set('g', load('gradient')),
      store('fisher', add(load('fisher'), mul(argument('factor'), squared))),
      store('gradient', constant(0)),
    ],
    [],
  )})`;

let compiled: Promise<WebAssembly.Module> | undefined;

export async function kernelsFor(memory: WebAssembly.Memory, stride: number): Promise<Kernels> {
  compiled ??= assemble('kernels.wat', SOURCE);
  const { exports } = new WebAssembly.Instance(await compiled, { bank: { memory, stride } });
  return exports as unknown as Kernels;
}
