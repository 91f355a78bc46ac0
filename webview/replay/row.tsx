import type { VNode } from 'preact';
import type { Explanation, ListedRow, ReplayMark } from '../../server/protocol';
import { FORMAT_NAMES } from '../formats';
import { figure, SourceLink } from '../parts';

/** A token with this loss, which the model gave one chance in 3,000, has the deepest colour. */
const FULL_LOSS = 8;
/** In characters on either side of the answer. */
const EXCERPT = 100;

interface Props {
  row: ListedRow;
  /** The task's training rows. */
  total: number;
  explanation?: Explanation;
  /** Whether an explanation is on its way. */
  busy: boolean;
  current: boolean;
  onFocus: () => void;
  onMark: (mark: ReplayMark) => void;
}

export function Row({ row, total, explanation, busy, current, onFocus, onMark }: Props): VNode {
  const { rank, difficulty, mark, replayed, source, distractors } = row;
  const state = mark ?? (replayed ? 'replayed' : 'not replayed');
  return (
    <article
      class={`card ${mark ?? ''} ${current ? 'current' : ''}`}
      tabIndex={current ? 0 : -1}
      aria-label={`Row ${rank}, ${state}: ${row.question ?? ''}`}
      onFocusIn={onFocus}
    >
      <div class="facts">
        <span>
          <span class="count">{figure(rank)}</span> of {figure(total)}
        </span>
        <span>
          difficulty <span class="count">{difficulty.toFixed(2)}</span>
          {explanation && `, now ${explanation.loss.toFixed(2)}`}
        </span>
        <span>{FORMAT_NAMES[row.format]}</span>
        <span class="state">{state}</span>
        {source && <SourceLink file={source.file} line={source.line} />}
      </div>
      <h2>{explanation ? <Tokens explanation={explanation} /> : row.question}</h2>
      <dl>
        <dt>Model writes</dt>
        <dd class="attempt">
          {explanation?.attempt ?? <span class="quiet">{busy ? 'Running the model…' : '–'}</span>}
        </dd>
        <dt>Answer</dt>
        <dd>{row.answer}</dd>
        {distractors.length > 0 && (
          <>
            <dt>Wrong options</dt>
            <dd>{distractors.join(' · ')}</dd>
          </>
        )}
        {row.passage && (
          <>
            <dt>Passage</dt>
            <dd>
              <Passage row={row} reach={EXCERPT} />
            </dd>
          </>
        )}
      </dl>
      <Details row={row} explanation={explanation} />
      <div class="actions">
        <button aria-keyshortcuts="x" onClick={() => onMark('excluded')}>
          {mark === 'excluded' ? 'Include Again' : 'Exclude'}
        </button>
        <button aria-keyshortcuts="p" onClick={() => onMark('pinned')}>
          {mark === 'pinned' ? 'Unpin' : 'Pin'}
        </button>
      </div>
    </article>
  );
}

function tokensOf({ pieces, endLoss }: Explanation): Explanation['pieces'] {
  return [...pieces, { text: ' ' }, { text: '∎', loss: endLoss }];
}

function Tokens({ explanation }: { explanation: Explanation }): VNode {
  return (
    <>
      {tokensOf(explanation).map(({ text, loss }, index) =>
        loss === undefined ? (
          text
        ) : (
          <span
            key={index}
            class="token"
            style={{ '--depth': Math.min(loss / FULL_LOSS, 1) }}
            title={`loss ${loss.toFixed(2)}`}
          >
            {text}
          </span>
        ),
      )}
    </>
  );
}

/** The passage with its answer marked, cut to `reach` characters on either side of that. */
function Passage({ row, reach = Infinity }: { row: ListedRow; reach?: number }): VNode {
  const { passage, answer = '', answerStart } = row;
  const [start, end] =
    answerStart === undefined ? [0, 0] : [answerStart, answerStart + answer.length];
  const from = Math.max(start - reach, 0);
  const to = end + (start === 0 ? 2 * reach : reach);
  return (
    <>
      {from > 0 && '…'}
      {passage.slice(from, start)}
      {end > start && <mark>{passage.slice(start, end)}</mark>}
      {passage.slice(end, to)}
      {to < passage.length && '…'}
    </>
  );
}

/** The whole passage, and the losses as numbers for those who cannot hover or see the colours. */
function Details({ row, explanation }: Pick<Props, 'row' | 'explanation'>): VNode {
  return (
    <details>
      <summary>{row.passage ? 'Loss by token, and the whole passage' : 'Loss by token'}</summary>
      {explanation && (
        <ul class="losses">
          {tokensOf(explanation).map(
            ({ text, loss }, index) =>
              loss !== undefined && (
                <li key={index}>
                  {text} <span class="count">{loss.toFixed(1)}</span>
                </li>
              ),
          )}
        </ul>
      )}
      <p class="passage">
        <Passage row={row} />
      </p>
    </details>
  );
}
