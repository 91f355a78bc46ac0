import type { VNode } from 'preact';
import { useEffect, useLayoutEffect, useRef, useState } from 'preact/hooks';
import type { Review } from '../../server/protocol';
import { FINDING_NAMES, findingOf, SIGNS, STATUS_NAMES } from './names';
import type { State } from './state';

/** In pixels. Every row has this height, so only those in view need exist. */
const ROW = 26;
/** This many rows on either side of those in view are drawn, and twice as many are read. */
const MARGIN = 15;

interface Props {
  state: State;
  /** Hears the ids whose questions are wanted. */
  onShown: (ids: string[]) => void;
  onChoose: (id: string) => void;
}

/** The list is where the keyboard rests. */
export function focusList(): void {
  const list = document.querySelector<HTMLElement>('[role=listbox]');
  if (list) list.focus();
  else (document.activeElement as HTMLElement | null)?.blur();
}

export function Rows({ state, onShown, onChoose }: Props): VNode {
  const { ids, reviews, cursor, saving, form } = state;
  const list = useRef<HTMLDivElement>(null);
  const [[first, last], setInView] = useState([0, 0]);
  const at = cursor === undefined ? -1 : ids.indexOf(cursor);

  const measure = (): void => {
    const { scrollTop, clientHeight } = list.current!;
    setInView([Math.floor(scrollTop / ROW), Math.ceil((scrollTop + clientHeight) / ROW)]);
  };
  useLayoutEffect(() => {
    const observer = new ResizeObserver(measure);
    observer.observe(list.current!);
    return () => observer.disconnect();
  }, []);
  // A row on either side of the cursor stays in view: the one just decided, and the next.
  useLayoutEffect(() => {
    const element = list.current!;
    const [least, most] = [(at + 2) * ROW - element.clientHeight, (at - 1) * ROW];
    element.scrollTop = Math.min(Math.max(element.scrollTop, least), most);
    measure();
  }, [at, state.view.listed]);
  useEffect(() => {
    const around = (from: number, to: number): string[] =>
      ids.slice(Math.max(from - 2 * MARGIN, 0), to + 2 * MARGIN);
    onShown([...new Set([...around(first, last), ...around(at, at)])]);
  }, [ids, reviews, first, last, at]);

  const from = Math.max(first - MARGIN, 0);
  const drawn = ids.slice(from, last + MARGIN).map((_, offset) => from + offset);
  if (at >= 0 && !drawn.includes(at)) drawn.push(at);
  return (
    <div
      class="rows"
      role="listbox"
      aria-label="Questions"
      aria-activedescendant={at >= 0 ? `row-${at}` : undefined}
      tabIndex={0}
      inert={!!form}
      ref={list}
      onScroll={measure}
    >
      <div style={{ height: `${ids.length * ROW}px` }}>
        {drawn.map((index) => {
          const id = ids[index]!;
          const review = reviews.get(id);
          return (
            <div
              key={id}
              id={`row-${index}`}
              class={saving.has(id) ? 'saving' : review?.status}
              style={{ top: `${index * ROW}px`, height: `${ROW}px` }}
              role="option"
              aria-selected={index === at}
              aria-posinset={index + 1}
              aria-setsize={ids.length}
              onClick={() => onChoose(id)}
            >
              {review ? <Cells review={review} /> : '…'}
            </div>
          );
        })}
      </div>
    </div>
  );
}

function Cells({ review: { status, record, check } }: { review: Review }): VNode {
  const finding = findingOf(check);
  const doubt = finding !== 'passed' && finding !== 'unchecked' && FINDING_NAMES[finding];
  return (
    <>
      <span class="sign" role="img" aria-label={STATUS_NAMES[status]}>
        {SIGNS[status]}
      </span>
      <span class="question">{record.question}</span>
      {doubt && (
        <span class="doubt" role="img" aria-label={doubt} title={doubt}>
          ▲
        </span>
      )}
      <span class="answer">{record.answer}</span>
    </>
  );
}
