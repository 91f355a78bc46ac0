import { useEffect } from 'preact/hooks';
import type { FromPage, PageName, ToPage } from './messages';

const editor = acquireVsCodeApi();

export function post(message: FromPage[PageName]): void {
  editor.postMessage(message);
}

/** Listens to the extension, and only then tells it that the page is ready. */
export function useMessages<Name extends PageName>(hear: (message: ToPage[Name]) => void): void {
  useEffect(() => {
    const listener = ({ data }: MessageEvent<ToPage[Name]>): void => hear(data);
    window.addEventListener('message', listener);
    post({ type: 'ready' });
    return () => window.removeEventListener('message', listener);
  }, [hear]);
}
