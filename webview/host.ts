import { type Dispatch, useEffect } from 'preact/hooks';
import type { FromPage, Kept, PageName, ToPage } from './messages';

const editor = acquireVsCodeApi<Kept>();

export function post(message: FromPage[PageName]): void {
  editor.postMessage(message);
}

export function kept(): Kept {
  return editor.getState() ?? {};
}

export function keep(part: Kept): void {
  editor.setState({ ...kept(), ...part });
}

/** Listens to the extension, and only then tells it that the page is ready. */
export function useMessages<Message extends ToPage[PageName]>(hear: Dispatch<Message>): void {
  useEffect(() => {
    const listener = ({ data }: MessageEvent<Message | { type: 'place'; place: string }>): void =>
      data.type === 'place' ? keep({ place: data.place }) : hear(data);
    window.addEventListener('message', listener);
    post({ type: 'ready' });
    return () => window.removeEventListener('message', listener);
  }, [hear]);
}
