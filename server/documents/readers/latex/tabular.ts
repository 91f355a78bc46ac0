/** The tags of a tabular, whose cells are known only by what parts them. */
export class Tabular {
  private column = 0;
  private isOpen = false;
  private isRowOpen = false;
  private span = { columns: 1, rows: 1 };
  /** For each column, how many more rows a cell from above covers. LaTeX leaves those empty. */
  private readonly covered: number[] = [];

  constructor(public inHeader: boolean) {}

  spans(kind: 'columns' | 'rows', count: number): void {
    if (count > 1) this.span[kind] = Math.min(count, 1000);
  }

  /** What must come before a cell's text. */
  opening(): string {
    if (this.isOpen) return '';
    const { columns, rows } = this.span;
    const row = this.isRowOpen ? '' : '<tr>';
    this.isOpen = this.isRowOpen = true;
    for (let at = 0; at < columns; at++) this.covered[this.column + at] = rows;
    return `${row}<${this.inHeader ? 'th' : 'td'} colspan=${columns} rowspan=${rows}>`;
  }

  endCell(): string {
    const isCovered = !this.isOpen && (this.covered[this.column] ?? 0) > 0;
    const tags = isCovered ? '' : `${this.opening()}</${this.inHeader ? 'th' : 'td'}>`;
    for (let at = 0; at < this.span.columns; at++) this.covered[this.column++]!--;
    [this.isOpen, this.span] = [false, { columns: 1, rows: 1 }];
    return tags;
  }

  endRow(): string {
    if (!this.isRowOpen && this.column === 0) return '';
    const tags = `${this.endCell()}</tr>`;
    [this.isRowOpen, this.column] = [false, 0];
    return tags;
  }
}
