import { asyncBufferFromFile, parquetMetadataAsync, parquetReadObjects } from 'hyparquet';
import { compressors } from 'hyparquet-compressors';
import type { Reading, Row } from '../reading';
import { checkHeld } from './office';
import { unreadable } from './text';

/** The rows of a Parquet file, one row group in memory at a time. A row's number is its line. */
export async function* parquetRows(reading: Reading): AsyncGenerator<Row> {
  try {
    const file = await asyncBufferFromFile(reading.file);
    const metadata = await parquetMetadataAsync(file);
    let [rowStart, line] = [0, 1];
    for (const group of metadata.row_groups) {
      checkHeld(reading, Number(group.total_byte_size));
      const rowEnd = rowStart + Number(group.num_rows);
      const rows = await parquetReadObjects({ file, metadata, compressors, rowStart, rowEnd });
      for (const fields of rows) yield { fields, line: line++ };
      rowStart = rowEnd;
    }
  } catch (error) {
    throw unreadable(reading.file, error);
  }
}
