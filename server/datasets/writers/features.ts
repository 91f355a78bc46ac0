import { isFields } from '../row';

/** A column's type, as a Hugging Face dataset card spells it. */
type Feature = { dtype: string } | { struct: Named[] } | { list: string | Named[] };
export type Named = { name: string } & Feature;

/** `features`, widened until they hold these fields too. */
export function widened(features: Named[], fields: object): Named[] {
  const byName = new Map(features.map((feature) => [feature.name, feature]));
  for (const [name, value] of Object.entries(fields) as [string, unknown][]) {
    if (value === undefined || value === null) continue;
    byName.set(name, { name, ...featureOf(value, byName.get(name)) });
  }
  return [...byName.values()];
}

function featureOf(value: unknown, known?: Feature): Feature {
  if (isFields(value)) return { struct: widened(membersOf(known), value) };
  if (!Array.isArray(value)) return { dtype: dtypeOf(value) };
  return value.every(isFields)
    ? { list: value.reduce<Named[]>(widened, membersOf(known)) }
    : { list: dtypeOf(value[0]) };
}

function membersOf(feature?: Feature): Named[] {
  if (!feature || 'dtype' in feature) return [];
  const members = 'struct' in feature ? feature.struct : feature.list;
  return typeof members === 'string' ? [] : members;
}

function dtypeOf(value: unknown): string {
  if (typeof value === 'number') return 'float64';
  return typeof value === 'boolean' ? 'bool' : 'string';
}
