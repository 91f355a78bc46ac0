import type { Cell } from '../../blocks';
import type { Attributes } from './roles';

/** Lays a table's cells out as HTML does: each in the next free place, over those that it spans. */
export class Grid {
  caption?: string;
  readonly rows: Cell[][] = [];
  /** For each column, the cell that reaches down it, and the row before which it ends. */
  private readonly reaching: { cell: Cell; until: number }[] = [];
  private row?: (Cell | undefined)[];
  private column = 0;

  /** `count` hears of every place that is filled, before it is. */
  constructor(private readonly count: (places: number) => void) {}

  add(cell: Cell, { colspan, rowspan }: Attributes): void {
    const [columns, rows] = [spanOf(colspan), spanOf(rowspan)];
    this.count(columns);
    const row = (this.row ??= this.reached());
    while (row[this.column]) this.column++;
    for (const end = this.column + columns; this.column < end; this.column++) {
      row[this.column] = cell;
      if (rows > 1) this.reaching[this.column] = { cell, until: this.rows.length + rows };
    }
  }

  endRow(): void {
    this.rows.push(Array.from(this.row ?? this.reached(), (cell) => cell ?? { content: '' }));
    [this.row, this.column] = [undefined, 0];
  }

  end(): Cell[][] {
    if (this.row) this.endRow();
    return this.rows;
  }

  private reached(): (Cell | undefined)[] {
    const row: Cell[] = [];
    this.reaching.forEach(({ cell, until }, at) => {
      if (until > this.rows.length) row[at] = cell;
    });
    this.reaching.length = row.length;
    this.count(row.length);
    return row;
  }
}

function spanOf(attribute = '1'): number {
  return Math.max(1, Number.parseInt(attribute) || 1);
}
