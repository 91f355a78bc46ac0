import { type Dispatch, useEffect } from 'preact/hooks';
import type { FromPage, PageName, ToPage } from './messages';

const editor = acquireVsCodeApi();

export function post(message: FromPage[PageName]): void {
  editor.postMessage(message);
}

/** Listens to the extension, and only then tells it that the page is ready. */
export function useMessages<Message extends ToPage[PageName]>(hear: Dispatch<Message>): void {
  useEffect(() => {
    const listener = ({ data }: MessageEvent<Message>): void => hear(data);
    window.addEventListener('message', listener);
    post({ type: 'ready' });
    return () => window.removeEventListener('message', listener);
  }, [hear]);
}
