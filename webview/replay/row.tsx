import type { VNode } from 'preact';
import type { Explanation, ListedRow, ReplayMark } from '../../server/protocol';
import { figure, FORMAT_NAMES, SourceLink } from '../parts';

/** A token with this loss, which the model gave one chance in 3,000, has the deepest colour. */
const FULL_LOSS = 8;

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

/** The passage, and the tokens' losses as numbers for those who cannot hover or see the colours. */
function Details({ row, explanation }: Pick<Props, 'row' | 'explanation'>): VNode {
  const { passage, answer = '', answerStart: start } = row;
  return (
    <details>
      <summary>{passage ? 'Passage, and loss by token' : 'Loss by token'}</summary>
      <p class="passage">
        {start === undefined ? (
          passage
        ) : (
          <>
            {passage.slice(0, start)}
            <mark>{passage.slice(start, start + answer.length)}</mark>
            {passage.slice(start + answer.length)}
          </>
        )}
      </p>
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
    </details>
  );
}
