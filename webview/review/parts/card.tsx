import type { VNode } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import type { Finding, Piece, Review } from '../../../server/protocol';
import { FORMAT_NAMES } from '../../formats';
import { figure } from '../../parts';
import type { Commands } from '../commands';
import type { Details } from '../messages';
import { FINDING_NAMES, findingOf, findingsOf, STATUS_NAMES } from '../names';
import { CommandButton } from './buttons';
import { Passage, PassageActions } from './passage';
import { SourceNote, Unshared } from './source-note';

interface Props {
  review: Review;
  details: Details | undefined;
  /** Whether the encoded input is shown. */
  input: boolean;
  commands: Commands;
  onWording: (at: number) => void;
}

/** The question under the cursor. */
export function Card({ review, details, input, commands, onWording }: Props): VNode {
  const { record, status, suggestion, decisions } = review;
  const { source, origin } = record;
  const topic = record.components?.Topic;
  const decided = status === 'accepted' || status === 'rejected';
  const line = details?.place?.line ?? source?.line;
  return (
    <article class={status} aria-label="The current question">
      <div class="facts">
        <strong class="status">
          {review.outdated ? 'Retired by an update' : STATUS_NAMES[status]}
          {decided && ` by ${[...new Set(decisions.map(({ by }) => by))].join(', ')}`}
        </strong>
        {decided && <CommandButton command={commands.reopen} class="link" />}
        <span>{FORMAT_NAMES[record.format]}</span>
        {record.writer && <span class="writer">Written by {record.writer}</span>}
        {origin !== 'model' && <span>{origin === 'edited' ? 'Edited' : 'Written by hand'}</span>}
        {review.truncated && <span>The model saw part of the passage</span>}
        {review.local && <Unshared file={source?.file} />}
        {source && (
          <CommandButton command={commands.reveal} class="link end">
            {source.file}
            {line !== undefined && `:${line}`}
          </CommandButton>
        )}
      </div>
      <h2 dir="auto">{record.question}</h2>
      <dl>
        <dt>Answer</dt>
        <dd class="answer">{record.answer}</dd>
        {record.distractors.length > 0 && <dt>Wrong</dt>}
        {record.distractors.map((option, at) => (
          <dd key={at}>{option}</dd>
        ))}
        {record.explanation && (
          <>
            <dt>Why</dt>
            <dd class="explanation" dir="auto">
              {record.explanation}
            </dd>
          </>
        )}
        {origin !== 'human' && <Verdict review={review} commands={commands} />}
        {origin === 'edited' && suggestion && (
          <>
            <dt>Model</dt>
            <dd class="quiet suggestion">
              {suggestion.question} ({suggestion.answer})
            </dd>
          </>
        )}
      </dl>
      {status === 'disputed' && <Dispute decisions={decisions} />}
      <SourceNote record={record} place={details?.place} commands={commands} />
      {topic && (
        <p class="topic quiet">
          Topic: <bdi>{topic}</bdi>
        </p>
      )}
      {record.passage && <Passage record={record} />}
      <PassageActions commands={commands} input={input} />
      {input && <Encoded encoded={details?.encoded} />}
      {review.wordings && <Wordings review={review} onWording={onWording} />}
    </article>
  );
}

function Verdict({ review, commands }: Pick<Props, 'review' | 'commands'>): VNode {
  const { check, record, readersEdit } = review;
  const sentences: Record<Finding, string> = {
    passed: check?.agrees ? `Passed. The reader answers “${check.predicted}”.` : 'Passed.',
    failed: 'Did not pass.',
    disagrees: check?.predicted
      ? `The reader disagrees: it answers “${check.predicted}”.`
      : 'The reader finds no answer.',
    wrong: 'The judge doubts that the passage gives this answer.',
    broken: 'The judge finds the wording faulty.',
    options: 'Too few plausible wrong options were found.',
    relabelled: `Relabelled: the answer was changed to the reader's. Check it.`,
    givesAway: 'The question gives its answer away.',
    misquotes: 'A quantity is not written as the passage has it.',
    duplicate: 'Nearly the same as an earlier question.',
    unchecked: record.origin === 'edited' ? 'Not checked since the edit.' : 'Not checked.',
  };
  return (
    <>
      <dt>Check</dt>
      {findingsOf(check).map((finding) => (
        <dd key={finding} class={`finding ${finding}`}>
          {sentences[finding]}{' '}
          {finding === 'disagrees' && readersEdit && (
            <CommandButton command={commands.takeAnswer} class="link" />
          )}
        </dd>
      ))}
    </>
  );
}

function Dispute({ decisions }: Pick<Review, 'decisions'>): VNode {
  return (
    <div class="note dispute">
      These decisions disagree. Yours settles it.
      <ul>
        {decisions.map(({ id, by, status, edit }) => (
          <li key={id}>
            {by}: {STATUS_NAMES[status]}
            {edit && `, as “${edit.question}” (${edit.answer ?? ''})`}
          </li>
        ))}
      </ul>
    </div>
  );
}

function Wordings({ review, onWording }: Pick<Props, 'review' | 'onWording'>): VNode {
  return (
    <section class="wordings" aria-label="The model's wordings">
      {review.wordings?.slice(0, 9).map(({ question, check }, at) => (
        <button
          key={at}
          aria-pressed={question === review.record.question}
          aria-keyshortcuts={String(at + 1)}
          onClick={() => onWording(at)}
        >
          <kbd aria-hidden="true">{at + 1}</kbd>
          <span dir="auto">{question}</span>
          {check && (
            <span class={`finding ${findingOf(check)}`}>{FINDING_NAMES[findingOf(check)]}</span>
          )}
        </button>
      ))}
    </section>
  );
}

function Encoded({ encoded }: Pick<Details, 'encoded'>): VNode {
  const box = useRef<HTMLElement>(null);
  useLayoutEffect(() => {
    box.current?.scrollIntoView({ block: 'nearest' });
  }, [encoded]);
  if (!encoded) return <p class="quiet">Encoding…</p>;
  if (!('input' in encoded) || encoded.failure) return <p class="note">{encoded.failure}</p>;
  const { input, tokens, cut, unknown } = encoded;
  const spelled = (pieces: Piece[]): string => pieces.map(({ text }) => text).join('');
  const lost = cut.before.length + cut.after.length;
  return (
    <section class="encoded" aria-label="Encoded input" ref={box}>
      <code>{input.map(({ pieces }) => spelled(pieces)).join(' ')}</code>
      <div class="facts">
        <span>
          {tokens.input} tokens in, {tokens.target} out
        </span>
        {lost > 0 && <span>{figure(lost)} characters of the passage are cut</span>}
        {unknown.length > 0 && <span>The model cannot see: {unknown.join(' ')}</span>}
      </div>
    </section>
  );
}
