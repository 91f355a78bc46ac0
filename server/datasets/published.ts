// A record as it leaves: in a file, on stdout, or inside an exported model.
import type { Example } from '../records/example';
import { portablePath } from '../system/paths';
import type { Fields } from './row';
import { renamed } from './rows/own-columns';

export function withPortableSource<Row extends Example>(row: Row, project: string): Row {
  const { source } = row;
  return source ? { ...row, source: { ...source, file: portablePath(source.file, project) } } : row;
}

/** Where a record has none of these, the author's column may have the name. */
const YIELDING = ['writer', 'explanation'];

/** The author's own columns stand beside these fields. Their `source` takes the place of ours. */
export function withColumns(fields: Fields, columns: Fields): Fields {
  const isTaken = (name: string): boolean =>
    YIELDING.includes(name) ? fields[name] !== undefined : Object.hasOwn(fields, name);
  const own = Object.entries(columns).map(([name, value]): [string, unknown] => [
    name !== 'source' && isTaken(name) ? renamed(name) : name,
    value,
  ]);
  return own.length > 0 ? { ...fields, ...Object.fromEntries(own) } : fields;
}

export function flattened({ columns = {}, ...record }: Partial<Example>): Fields {
  return withColumns(record, columns);
}

export function published(row: Example, project: string): Fields {
  return flattened(withPortableSource(row, project));
}
