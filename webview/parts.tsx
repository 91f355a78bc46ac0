import type { ComponentChildren, VNode } from 'preact';
import type { Note } from './any-page';
import { post } from './host';

export const figure = (count: number): string => count.toLocaleString('en');

export function Notes({ notes }: { notes: Note[] }): VNode {
  return (
    <div aria-live="polite">
      {notes.map(({ text, failed }, index) => (
        <p key={index} class={failed ? 'note failed' : 'note'}>
          {text}
        </p>
      ))}
    </div>
  );
}

/** One of a row of buttons that choose what a list shows. */
export function Filter(props: {
  count: number;
  chosen: boolean;
  onChoose: () => void;
  children: ComponentChildren;
}): VNode {
  return (
    <button class="filter" aria-pressed={props.chosen} onClick={props.onChoose}>
      {props.children} <span class="count">{figure(props.count)}</span>
    </button>
  );
}

export function SourceLink({ file, line }: { file: string; line?: number }): VNode {
  return (
    <button class="link" title={file} onClick={() => post({ type: 'source', file, line })}>
      {file.split(/[\\/]/).at(-1)}
      {line !== undefined && `:${line}`}
    </button>
  );
}
