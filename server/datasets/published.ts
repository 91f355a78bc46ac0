// A record as it leaves: in a file, on stdout, or inside an exported model.
import type { Example } from '../records/example';
import { portablePath } from '../system/paths';
import { renamed } from './rows/own-columns';

export function withPortableSource<Row extends Example>(row: Row, project: string): Row {
  const { source } = row;
  return source ? { ...row, source: { ...source, file: portablePath(source.file, project) } } : row;
}

/** The author's own columns stand beside the record's fields. Their `source` takes the place of ours. */
export function flattened({ columns = {}, ...record }: Partial<Example>): Record<string, unknown> {
  const fields: Record<string, unknown> = record;
  const own = Object.entries(columns).map(([name, value]): [string, unknown] => [
    name !== 'source' && Object.hasOwn(fields, name) ? renamed(name) : name,
    value,
  ]);
  return own.length > 0 ? { ...fields, ...Object.fromEntries(own) } : fields;
}

export function published(row: Example, project: string): Record<string, unknown> {
  return flattened(withPortableSource(row, project));
}
