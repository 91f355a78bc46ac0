// The tags of MDX, whose attributes are JavaScript, and which no HTML parser can find the end of.

/** Bounds the look ahead from each `<` or `{`, and so keeps reading linear. */
const LONGEST = 20_000;
const PIECE = /"[^"]{0,2000}"|'[^'\n]{0,2000}'|`[^`]{0,5000}`|[{}<>]/g;

export interface Tag {
  name: string;
  /** As HTML. */
  html: string;
  end: number;
}

/** The tag of HTML or JSX that starts at an offset. A component becomes the element `standIn`. */
export function tagAt(source: string, start: number, standIn: string): Tag | undefined {
  const [, slash, name] =
    /^<(\/?)([a-z][\w:.-]*(?=[\s/>])|(?=>))/i.exec(source.slice(start, start + 80)) ?? [];
  const end = name === undefined ? undefined : endOf(source, start, '>');
  if (name === undefined || end === undefined) return undefined;
  const typed = source.slice(start, end);
  const isComponent = /^$|^[A-Z].*[a-z]|\./.test(name);
  if (!isComponent && !typed.includes('{'))
    return { name, html: typed.replace('className=', 'class='), end };
  const element = !isComponent
    ? name
    : /^(?:Code|FileTree|Head$)/.test(name)
      ? 'template'
      : standIn;
  return { name, html: `<${slash!}${element}${typed.endsWith('/>') ? '/' : ''}>`, end };
}

/** The offset after the `>` or `}` that closes what opens at `start`. */
export function endOf(source: string, start: number, closer: '>' | '}'): number | undefined {
  let depth = closer === '}' ? 1 : 0;
  for (const { 0: piece, index } of source.slice(start + 1, start + LONGEST).matchAll(PIECE)) {
    if (piece === '{') depth++;
    if (piece === '}') depth--;
    if (depth === 0 && piece === closer) return start + index + 2;
    if (depth < 0 || depth > 30 || (depth === 0 && piece === '<')) break;
  }
  return undefined;
}

/** What the page's own `export const year = 1794` gives each name. */
export function constantsIn(source: string): Map<string, string> {
  const exported = source.matchAll(/^export const (\w+) = ([^;\r\n]*)/gm);
  return new Map(Array.from(exported, ([, name, value]) => [name!, value!.trim().slice(0, 500)]));
}

/** What an expression prints. The page is not run, so a name with no plain value stays in its braces. */
export function valueOf(expression: string, constants: Map<string, string>): string {
  const [, , text, number] =
    /^(?:(["'`])(.*)\1|(-?[\d.]+))$/s.exec(constants.get(expression) ?? expression) ?? [];
  return text ?? number ?? (/^\/\*|=>|</.test(expression) ? '' : `{${expression}}`);
}
