import type { Block, Heading, Range } from './blocks';
import { withoutCitations } from './citations';
import { wordsOf } from './tables';
import { endsSentence, hasWords } from './wording';

const LONGEST_HEADING = 80;
const LONGEST_TOPIC = 160;
/** A sentence this short is no passage alone, so before a list it is the list's lead-in. */
const MOST_LEAD_IN_WORDS = 12;

/** "Chapter 5:", "5.2", "3." or "IV.". A bare number may be the subject, as in "12 Angry Men". */
const SECTION_NUMBERS = [
  /^(?:chapter|section|part|unit|lesson|appendix)\s+(?:\d+(?:\.\d+)*|[IVX]+|[A-Z])(?:$|\s*[.:–—-](?!\d)\s*|(?<=\d)\s+)/i,
  /^(?:§ ?)?(?:(?:\d{1,2}|[A-Z])(?:\.\d{1,2})+[.:]?|\d{1,2}[.):]|[IVX]+[.)])\s+(?:[–—|-]\s+)?(?!\p{Ll})/u,
];

/** A paragraph, list or table as running text, with the headings above it. */
export interface Prose extends Range {
  text: string;
  topic?: string;
}

/** A document's prose. A list or a table stays with the sentence that leads into it. */
export function underHeadings(blocks: Block[]): Prose[] {
  const prose: Prose[] = [];
  let above: Heading[] = [];
  let topic = '';
  let leadIn: Prose | undefined;
  for (const block of blocks) {
    const text = withoutCitations(wordsOf(block));
    if (block.kind === 'heading') {
      above = [...above.filter(({ level }) => level < block.level), { ...block, text }];
      topic = topicOf(above.map((heading) => heading.text));
    } else if (leadIn && text && leadsInto(leadIn.text, block)) {
      Object.assign(leadIn, { text: `${leadIn.text} ${text}`, end: block.end });
    } else if (hasWords(text)) {
      prose.push({ text, ...(topic && { topic }), start: block.start, end: block.end });
    }
    leadIn = block.kind === 'paragraph' && hasWords(text) ? prose.at(-1) : undefined;
  }
  return prose;
}

function leadsInto(text: string, { kind }: Block): boolean {
  if (kind !== 'list' && kind !== 'table') return false;
  if (/[:：]$/.test(text)) return true;
  // Chinese and Japanese have no spaces, so a word count alone would call any paragraph short.
  const short = text.length <= LONGEST_HEADING && text.split(' ').length <= MOST_LEAD_IN_WORDS;
  return kind === 'list' && short && endsSentence(text);
}

/** "Title: Section: Subsection", from the outermost heading and the two nearest. */
function topicOf(headings: string[]): string {
  const names = headings.map(nameOf).filter((name) => /[\p{L}\p{N}]/u.test(name));
  const [title = '', ...below] = names.filter(
    (name, at) => names.findIndex((other) => other.toLowerCase() === name.toLowerCase()) === at,
  );
  const full = [title, ...below.slice(-2)].join(': ');
  return full.length <= LONGEST_TOPIC ? full : [title, ...below.slice(-1)].join(': ');
}

function nameOf(heading: string): string {
  const name = SECTION_NUMBERS.reduce((rest, number) => rest.replace(number, ''), heading);
  const letters = Array.from(name);
  const kept =
    letters.length <= LONGEST_HEADING
      ? name
      : letters.slice(0, LONGEST_HEADING).join('').replace(/ \S*$/, '');
  return kept.replace(/[\s:：,;]+$/, '');
}
