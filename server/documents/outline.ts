import { type Block, joinedItems, SENTENCE_END } from './paragraphs';

const LONGEST_HEADING = 80;
const LONGEST_TOPIC = 160;
/** A sentence this short is no passage alone, so before a list it is the list's lead-in. */
const MOST_LEAD_IN_WORDS = 12;

/** "Chapter 5:", "5.2", "3." or "IV.". A bare number may be the subject, as in "12 Angry Men". */
const SECTION_NUMBERS = [
  /^(?:chapter|section|part|unit|lesson|appendix)\s+(?:\d+(?:\.\d+)*|[IVX]+|[A-Z])(?:$|\s*[.:–—-](?!\d)\s*|(?<=\d)\s+)/i,
  /^(?:§ ?)?(?:(?:\d{1,2}|[A-Z])(?:\.\d{1,2})+[.:]?|\d{1,2}[.):]|[IVX]+[.)])\s+(?:[–—|-]\s+)?(?!\p{Ll})/u,
];

/** A document's prose, each list with its lead-in, and each block with the headings above it. */
export function underHeadings<Kind extends Block>(blocks: Kind[]): (Kind & { topic?: string })[] {
  let above: Block[] = [];
  let topic = '';
  return withLeadIns(blocks).flatMap((block) => {
    const { level } = block;
    if (level === undefined) return topic ? { ...block, topic } : block;
    above = [...above.filter((heading) => heading.level! < level), block];
    topic = topicOf(above.map(({ text }) => text));
    return [];
  });
}

function withLeadIns<Kind extends Block>(blocks: Kind[]): Kind[] {
  const joined: Kind[] = [];
  for (const [at, block] of blocks.entries()) {
    const before = blocks[at - 1];
    if (before && leadsInto(before, block)) {
      const text = joinedItems([before.text, block.text]);
      joined[joined.length - 1] = { ...block, text, start: before.start };
    } else joined.push(block);
  }
  return joined;
}

function leadsInto({ text, level, shape }: Block, next: Block): boolean {
  if (level !== undefined || shape || !next.shape || !next.text) return false;
  if (/[:：]$/.test(text)) return true;
  // Chinese and Japanese have no spaces, so a word count alone would call any paragraph short.
  const short = text.length <= LONGEST_HEADING && text.split(' ').length <= MOST_LEAD_IN_WORDS;
  return next.shape === 'list' && short && SENTENCE_END.test(text);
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
