import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { Review } from '../../server/protocol';

/** About this many characters are shown on either side of the answer, until the author asks for all. */
const MARGIN = 200;

export function Passage({ record }: { record: Review['record'] }): VNode | null {
  const [whole, setWhole] = useState(false);
  const { passage, answer = '', answerStart } = record;
  if (!passage) return null;

  const start = answerStart ?? 0;
  const end = answerStart === undefined ? 0 : start + answer.length;
  const reach = answerStart === undefined ? 3 * MARGIN : MARGIN;
  // Hiding just a few words would cost more than it saves.
  const from = whole || start < 2 * MARGIN ? 0 : passage.lastIndexOf(' ', start - MARGIN) + 1;
  const space = passage.indexOf(' ', end + reach);
  const to = whole || space < 0 || passage.length - space < MARGIN ? passage.length : space;

  return (
    <blockquote>
      {from > 0 && '… '}
      {passage.slice(from, start)}
      {end > start && <mark>{passage.slice(start, end)}</mark>}
      {passage.slice(end, to)}
      {to < passage.length && ' …'}{' '}
      {(whole || to - from < passage.length) && (
        <button class="link" onClick={() => setWhole(!whole)}>
          {whole ? 'Show less' : 'Show all'}
        </button>
      )}
    </blockquote>
  );
}
