import type { VNode } from 'preact';
import type { Format, ReviewFilter, ReviewState, SetSummary } from '../../../server/protocol';
import { FORMAT_NAMES } from '../../formats';
import { post } from '../../host';
import { figure, Filter } from '../../parts';
import type { Commands } from '../commands';
import { FINDING_NAMES } from '../names';
import type { State } from '../state';
import { CommandButton } from './buttons';

const STATE_NAMES: Record<ReviewState, string> = {
  open: 'To review',
  disputed: 'Disputed',
  accepted: 'Accepted',
  rejected: 'Rejected',
  all: 'All',
};

interface Props {
  state: State;
  filter: ReviewFilter;
  commands: Commands;
  onFilter: (filter: ReviewFilter) => void;
}

export function Toolbar({
  state: { tally, sets, form, generating },
  filter,
  commands,
  onFilter,
}: Props): VNode {
  const change = (part: Partial<ReviewFilter>): void => onFilter({ ...filter, ...part });
  const states = (Object.keys(STATE_NAMES) as ReviewState[]).filter(
    (state) => state !== 'disputed' || filter.state === state || tally?.disputed,
  );
  const names = new Set([...sets.map(({ name }) => name), ...(filter.set ? [filter.set] : [])]);
  const shown = sets.filter(({ name }) => name === (filter.set ?? name));
  return (
    <header inert={!!form}>
      <div class="line">
        <Choice
          label="Set"
          any="All sets"
          names={[...names].map((name) => [name, name])}
          value={filter.set}
          onChoose={(set) => change({ set })}
        />
        {shown.length === 1 && <Targets set={shown[0]!} generating={generating} />}
      </div>
      <div class="line">
        <input
          type="search"
          aria-label="Search"
          aria-keyshortcuts="/"
          placeholder="Search (/)"
          value={filter.search ?? ''}
          onInput={(event) => change({ search: event.currentTarget.value })}
        />
        <Choice
          label="Format"
          any="Any format"
          names={Object.entries(FORMAT_NAMES)}
          value={filter.format}
          onChoose={(format) => change({ format: format as ReviewFilter['format'] })}
        />
        <Choice
          label="Check"
          any="Any check"
          names={Object.entries(FINDING_NAMES)}
          value={filter.finding}
          onChoose={(finding) => change({ finding: finding as ReviewFilter['finding'] })}
        />
      </div>
      <div class="line">
        <nav aria-label="Questions to show">
          {states.map((state) => (
            <Filter
              key={state}
              count={tally?.[state] ?? 0}
              chosen={state === filter.state}
              onChoose={() => change({ state })}
            >
              {STATE_NAMES[state]}
            </Filter>
          ))}
        </nav>
        {(filter.passages ?? filter.ids) && (
          <button class="link" onClick={() => change({ passages: undefined, ids: undefined })}>
            {filter.ids ? 'Affected questions' : 'One passage'}: show all
          </button>
        )}
        <span class="actions end">
          {commands.acceptPassed.run && (
            <CommandButton command={commands.acceptPassed}>
              Accept {figure(tally?.acceptable ?? 0)} Passed
            </CommandButton>
          )}
          {(['export', 'train'] as const).map((command) => (
            <button key={command} onClick={() => post({ type: 'run', command, set: filter.set })}>
              {command === 'export' ? 'Export' : 'Train'}
            </button>
          ))}
        </span>
      </div>
    </header>
  );
}

function Choice(props: {
  label: string;
  any: string;
  names: [value: string, name: string][];
  value: string | undefined;
  onChoose: (value: string | undefined) => void;
}): VNode {
  return (
    <select
      aria-label={props.label}
      value={props.value ?? ''}
      onChange={(event) => props.onChoose(event.currentTarget.value || undefined)}
    >
      <option value="">{props.any}</option>
      {props.names.map(([value, name]) => (
        <option key={value} value={value}>
          {name}
        </option>
      ))}
    </select>
  );
}

/** The accepted questions of each format that has a target. */
function Targets({ set, generating }: { set: SetSummary; generating: boolean }): VNode {
  const { name, targets, counts, missing } = set;
  const wanted = Object.entries(targets) as [Format, number][];
  const lacking = Object.values(missing).reduce((sum, count) => sum + count, 0);
  const run = (command: 'topUp' | 'setTargets') => () => post({ type: 'run', command, set: name });
  return (
    <>
      {wanted.map(([format, target]) => (
        <label key={format} class="target">
          {FORMAT_NAMES[format]}{' '}
          <span class="count">
            {figure(counts[format].accepted)}/{figure(target)}
          </span>
          <progress max={target} value={counts[format].accepted} />
        </label>
      ))}
      <button class="link" onClick={run('setTargets')}>
        {wanted.length > 0 ? 'Targets' : 'Set Targets'}
      </button>
      {lacking > 0 && (
        <button
          title="Generate the questions that this set lacks"
          disabled={generating}
          onClick={run('topUp')}
        >
          Top Up {figure(lacking)}
        </button>
      )}
    </>
  );
}
