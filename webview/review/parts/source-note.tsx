import { diffWords } from 'diff';
import type { VNode } from 'preact';
import type { PassagePlace, Review } from '../../../server/protocol';
import { post } from '../../host';
import type { Commands } from '../commands';
import { CommandButton } from './buttons';

interface Props {
  record: Review['record'];
  place?: PassagePlace;
  commands: Commands;
}

/** What has become of a question's passage in its source. */
export function SourceNote({ record, place, commands }: Props): VNode | null {
  switch (place?.state) {
    case 'missing':
      return (
        <div class="note changed">
          Its source was moved or deleted. The question keeps its own copy.{' '}
          <button
            class="link"
            onClick={() => post({ type: 'run', command: 'locateSource', source: record.source })}
          >
            Locate
          </button>
        </div>
      );
    case 'gone':
      return (
        <div class="note changed">
          This passage is no longer in its source. The question keeps its own copy.
        </div>
      );
    case 'changed':
      return (
        <div class="note changed">
          The source has changed:{' '}
          <q dir="auto">
            {diffWords(record.passage, place.now!).map(({ value, added, removed }, at) => {
              if (added) return <ins key={at}>{value}</ins>;
              return removed ? <del key={at}>{value}</del> : value;
            })}
          </q>{' '}
          <CommandButton command={commands.adopt} class="link" />
        </div>
      );
    default:
      return null;
  }
}

export function Unshared({ file }: { file?: string }): VNode {
  return (
    <button
      class="link"
      title="Git does not have its source, so it is kept out of the logs that you commit."
      onClick={() => post({ type: 'run', command: 'shareSource', source: { file } })}
    >
      Not shared
    </button>
  );
}
