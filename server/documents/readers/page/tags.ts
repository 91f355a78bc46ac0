import { htmlTagNames } from 'html-tag-names';

const ELEMENTS = new Set(htmlTagNames.flatMap((name) => [name, name.toUpperCase()]));
/** These are often, or always, left open. */
const UNCLOSED = /^(?:br|hr|wbr|img|p|li|t[rdh])$/i;

/** The names of the elements that a text closes. */
export function closedIn(text: string): Set<string> {
  return new Set(
    Array.from(text.matchAll(/<\/([\w:.-]+)\s*>/g), ([, name]) => name!.toLowerCase()),
  );
}

/** Whether something in angle brackets amid prose is markup, unlike "List<String>" or "a<b and c>d". */
export function isTag(candidate: string, closed: Set<string>): boolean {
  const [, slash, name = '', rest = ''] = /^<(\/?)([\w:.-]+)(.*)>$/s.exec(candidate) ?? [];
  if (slash) return true;
  if (/^\s+(?:\w+\s+)*[\w:-]+=|^\s*\/$/.test(rest)) return true;
  if (!/^(?:\s+(?:open|hidden))?\s*$/.test(rest)) return false;
  return closed.has(name.toLowerCase()) || (ELEMENTS.has(name) && UNCLOSED.test(name));
}
