import type { VNode } from 'preact';
import type { Group, Summary } from '../../server/protocol';
import { FORMAT_NAMES } from '../formats';
import { post } from '../host';
import { figure, Filter } from '../parts';

const KINDS: Partial<Record<Group, string>> = {
  all: 'All rows',
  ...FORMAT_NAMES,
  train: 'Train',
  dev: 'Dev',
  test: 'Test',
};

const FINDINGS: Partial<Record<Group, string>> = {
  cut: 'Cut',
  unknown: 'With unseen characters',
  duplicate: 'Duplicates',
  shared: 'Passage in train and test',
  unfit: 'Too long to encode',
};

interface Props {
  summary: Summary;
  group: Group;
  onChoose: (group: Group) => void;
}

export function SummaryView({ summary, group, onChoose }: Props): VNode {
  const { stage, encoded, counts, problems, sharedPassages, unknown } = summary;
  // A count of none is news where the thing could have been found.
  const always: Group[] = [
    'cut',
    'unknown',
    'duplicate',
    ...(counts.train && counts.test ? (['shared'] as const) : []),
  ];
  const filters = (names: Partial<Record<Group, string>>): VNode[] =>
    (Object.keys(names) as Group[])
      .filter((name) => name in counts || name === group || always.includes(name))
      .map((name) => (
        <Filter
          key={name}
          count={counts[name] ?? 0}
          chosen={name === group}
          onChoose={() => onChoose(name)}
        >
          {names[name]}
        </Filter>
      ));

  return (
    <section class="summary" aria-label="Summary" aria-busy={stage !== 'done'}>
      <nav aria-label="Rows by kind">{filters(KINDS)}</nav>
      <nav aria-label="Rows by finding">{filters(FINDINGS)}</nav>
      <Histogram {...summary.lengths} />
      {stage !== 'done' && (
        <p class="quiet">
          {stage === 'reading' ? 'Still reading.' : `Encoded ${figure(encoded)} rows so far.`} The
          counts will grow.
        </p>
      )}
      {sharedPassages > 0 && (
        <p>
          Passages in both train and test: {figure(sharedPassages)}. Test scores on them flatter the
          model.
        </p>
      )}
      {unknown.length > 0 && (
        <p>
          The model cannot see: <span class="characters">{unknown.join(' ')}</span>
        </p>
      )}
      {problems.skipped + problems.mended > 0 && (
        <p>
          Rows skipped: {figure(problems.skipped)}. Rows mended: {figure(problems.mended)}.{' '}
          <button class="link" onClick={() => post({ type: 'problems' })}>
            Show Problems
          </button>
        </p>
      )}
    </section>
  );
}

function Histogram({ binWidth, bins }: Summary['lengths']): VNode {
  const tallest = Math.max(...bins, 1);
  return (
    <figure>
      <div class="histogram">
        {bins.map((rows, index) => {
          const label = `${index * binWidth + 1} to ${(index + 1) * binWidth} tokens: ${figure(rows)}`;
          const height = rows === 0 ? 0 : Math.max((100 * rows) / tallest, 4);
          return (
            <div key={index} role="img" aria-label={label} title={label}>
              <div style={{ height: `${height}%` }} />
            </div>
          );
        })}
      </div>
      <figcaption>
        <span>0</span>
        <span>Rows by input length, in tokens</span>
        <span>{binWidth * bins.length}</span>
      </figcaption>
    </figure>
  );
}
