// The words that are selected in the passage. Mouse and keyboard share the document's selection.
import { useEffect, useState } from 'preact/hooks';
import type { Span } from './words';

export interface Picked {
  text: string;
  start: number;
}

const passageElement = (): HTMLElement | null => document.querySelector('.passage');

export function selectedSpan(): Span | undefined {
  const [passage, selection] = [passageElement(), getSelection()];
  if (!passage || !selection?.anchorNode || !selection.focusNode) return undefined;
  if (!passage.contains(selection.anchorNode)) return undefined;
  const offsetOf = (node: Node, offset: number): number => {
    // A drag that leaves the passage selects up to its edge.
    const range = new Range();
    range.selectNodeContents(passage);
    if (range.comparePoint(node, offset) <= 0) range.setEnd(node, offset);
    return range.toString().length;
  };
  const anchor = offsetOf(selection.anchorNode, selection.anchorOffset);
  const focus = offsetOf(selection.focusNode, selection.focusOffset);
  return anchor === focus ? undefined : { anchor, focus };
}

export function select(span: Span | undefined): void {
  const [passage, selection] = [passageElement(), getSelection()];
  if (!passage || !selection) return;
  if (!span) {
    if (selectedSpan()) selection.removeAllRanges();
    return;
  }
  selection.setBaseAndExtent(...pointAt(passage, span.anchor), ...pointAt(passage, span.focus));
  const caret = new Range();
  caret.setStart(...pointAt(passage, span.focus));
  const [line, box] = [caret.getBoundingClientRect(), passage.getBoundingClientRect()];
  if (line.top < box.top || line.bottom > box.bottom) {
    passage.scrollTop += line.top - box.top - box.height / 2;
  }
}

/** The selected words, without the spaces around them. */
export function picked(): Picked | undefined {
  const span = selectedSpan();
  if (!span) return undefined;
  const start = Math.min(span.anchor, span.focus);
  const raw = passageElement()!.textContent.slice(start, Math.max(span.anchor, span.focus));
  const text = raw.trim();
  return text ? { text, start: start + raw.indexOf(text) } : undefined;
}

export function usePicked(): Picked | undefined {
  const [words, setWords] = useState<Picked>();
  useEffect(() => {
    const update = (): void => setWords(picked());
    document.addEventListener('selectionchange', update);
    return () => document.removeEventListener('selectionchange', update);
  }, []);
  // No event tells of a selection that went with its passage.
  return words && picked();
}

function pointAt(passage: HTMLElement, offset: number): [Node, number] {
  const walker = document.createTreeWalker(passage, NodeFilter.SHOW_TEXT);
  let left = offset;
  for (let node = walker.nextNode(); node; node = walker.nextNode()) {
    const { length } = node as Text;
    if (left <= length) return [node, left];
    left -= length;
  }
  return [passage, passage.childNodes.length];
}
