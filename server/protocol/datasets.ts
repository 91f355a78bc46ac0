import type { InspectedRow } from '../authoring/inspection/inspected-row';
import type { Group, Summary } from '../authoring/inspection/summary';
import type { ModelOptions } from '../records/options';
import type { ReadOptions } from '../records/read-options';
import { request } from './requests';

export type { ColumnMap, KeyStyle } from '../records/read-options';
export type { Piece } from '../authoring/inspection/inspected-row';
export type { Group, InspectedRow, Summary };

export type DatasetNotice = { kind: 'summary'; summary: Summary };

/** What an author has settled about a dataset that its content leaves open. */
export type ReadChoices = Pick<ReadOptions, 'map' | 'key' | 'encoding'>;

export interface Dataset {
  path: string;
  read?: ReadChoices;
}

/** Streams `summary` notices, and stays open, holding the rows, until it is cancelled. */
export const Inspect = request<
  { inspection: string; options: ModelOptions; dataset: Dataset },
  null
>('dataset/inspect');

export const InspectedRows = request<
  { inspection: string; group: Group; start: number; count: number },
  InspectedRow[]
>('dataset/rows');

/** For a hover: the first rows that start on a line, counted from 1. */
export const RowsAtLine = request<
  { options: ModelOptions; dataset: Dataset; line: number; count: number },
  InspectedRow[]
>('dataset/line');

/** For the column picker. Empty where the layout has no columns to choose. */
export const Columns = request<{ path: string }, string[]>('dataset/columns');
