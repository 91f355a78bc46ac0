import { asyncBufferFromFile, parquetMetadataAsync, parquetReadObjects } from 'hyparquet';
import { compressors } from 'hyparquet-compressors';
import { checkHeld } from '../../files/office';
import type { Reading } from '../../files/reading';
import { unreadable } from '../../files/text';
import type { Row } from '../row';

/**
 * pandas puts a million rows in one row group, too many to decode at once. Each slice of a group
 * reads it from its start, so their number is capped to keep the time linear.
 */
const SLICE = { rows: 10_000, most: 12 };

/** The rows of a Parquet file. A row's number is its line. */
export async function* parquetRows(reading: Reading): AsyncGenerator<Row> {
  try {
    const file = await asyncBufferFromFile(reading.file);
    const metadata = await parquetMetadataAsync(file);
    let [rowStart, line] = [0, 1];
    for (const group of metadata.row_groups) {
      checkHeld(reading, Number(group.total_byte_size));
      const groupEnd = rowStart + Number(group.num_rows);
      const slice = Math.max(SLICE.rows, Math.ceil((groupEnd - rowStart) / SLICE.most));
      while (rowStart < groupEnd) {
        const rowEnd = Math.min(rowStart + slice, groupEnd);
        const rows = await parquetReadObjects({ file, metadata, compressors, rowStart, rowEnd });
        for (const fields of rows) yield { fields, line: line++ };
        rowStart = rowEnd;
      }
    }
  } catch (error) {
    throw unreadable(reading.file, error);
  }
}
