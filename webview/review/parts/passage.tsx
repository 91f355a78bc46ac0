import type { VNode } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import type { Review } from '../../../server/protocol';
import type { Commands } from '../commands';
import { usePicked } from '../selection';
import { CommandButton } from './buttons';

/** It holds the passage's text and no other, so that a selection's offsets are the passage's. */
export function Passage({ record }: { record: Review['record'] }): VNode {
  const { passage, answer = '', answerStart } = record;
  const box = useRef<HTMLQuoteElement>(null);
  useLayoutEffect(() => {
    const mark = box.current!.querySelector('mark');
    if (mark) box.current!.scrollTop = mark.offsetTop - box.current!.clientHeight / 2;
  }, [passage, answerStart]);

  const [start, end] =
    answerStart === undefined ? [0, 0] : [answerStart, answerStart + answer.length];
  return (
    <blockquote class="passage" dir="auto" tabIndex={0} ref={box}>
      {passage.slice(0, start)}
      {end > start && <mark>{passage.slice(start, end)}</mark>}
      {passage.slice(end)}
    </blockquote>
  );
}

/** What else can be done with a passage, or with the words that are selected in it. */
export function PassageActions({ commands, input }: { commands: Commands; input: boolean }): VNode {
  const words = usePicked();
  if (words) {
    return (
      <div class="actions">
        <span class="picked" role="status">
          “{words.text}”
        </span>
        <CommandButton command={commands.ask} class="primary" />
        <CommandButton command={commands.write} class="link" />
        <CommandButton command={commands.edit} class="link">
          Make It the Answer
        </CommandButton>
      </div>
    );
  }
  return (
    <div class="actions">
      <CommandButton command={commands.regenerate} class="link" />
      <CommandButton command={commands.select} class="link" />
      <CommandButton command={commands.write} class="link" />
      <CommandButton command={commands.input} class="link" pressed={input} />
    </div>
  );
}
