/** A remark at the top of a page. */
export interface Note {
  text: string;
  failed?: boolean;
}

export type FromAnyPage = { type: 'ready' } | { type: 'source'; file: string; line?: number };
