/** Far above real use, so that only a wrong or damaged file meets them. See docs/files.md. */
export const LIMITS = {
  /** Characters in one line, table row or JSON record. */
  rowLength: 16_000_000,
  rows: 5_000_000,
  columns: 2_000,
  /** Levels of JSON, of a list in a cell, or of folders. */
  nesting: 64,
  /** Bytes of a streamed file, once unpacked. */
  streamedBytes: 20e9,
  /** Bytes, once unpacked, of what must be held whole: xlsx, docx, PDF, a Parquet row group. */
  heldBytes: 1e9,
  /** Bytes of XML in a Word file's text, which pictures do not count towards. */
  wordBytes: 200e6,
  /** Characters in one file of plain text, HTML or subtitles, or in one notebook. */
  proseLength: 50_000_000,
  /** Characters of Markdown, MDX, reStructuredText or LaTeX in one file. */
  markupLength: 5_000_000,
  /** Levels of a document's lists, quotations, elements or braces. */
  markupNesting: 500,
  /** Cells in all the tables of one document. */
  tableCells: 1_000_000,
} as const;

export function megabytes(size: number): string {
  return `${(size / 1e6).toLocaleString('en')} MB`;
}
