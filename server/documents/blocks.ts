// The one shape that every reader gives a document. Its texts are words without markup.

/** The UTF-16 offsets of a block in the original text. Word and PDF have none. */
export interface Range {
  start?: number;
  end?: number;
}

export interface Heading extends Range {
  kind: 'heading';
  text: string;
  /** The smaller, the more it covers. */
  level: number;
}

export interface Paragraph extends Range {
  kind: 'paragraph';
  text: string;
  /** Whether its words are those of links, and little else. */
  links?: boolean;
}

export interface List extends Range {
  kind: 'list';
  items: string[];
  /** Whether its words are those of links, and little else. */
  links?: boolean;
}

export interface Table extends Range {
  kind: 'table';
  /** A merged cell is one object, which stands in every place that it covers. */
  rows: Cell[][];
  caption?: string;
}

export interface Cell extends Range {
  /** Blocks, where it may hold a table or several paragraphs: some tables only lay out a page. */
  content: string | Block[];
  /** Whether the document marks it as naming its column or row. If none is marked, that is guessed. */
  header?: boolean;
}

/** Code, a picture or a rule. It has no words, but parts a lead-in from a later list. */
export interface Gap extends Range {
  kind: 'gap';
}

export type Block = Heading | Paragraph | List | Table | Gap;
