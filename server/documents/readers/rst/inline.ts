import { escapeText } from 'entities';
import { crossReference } from '../../citations';

/** Markup starts after a space or an opening sign, and ends before a space or a closing one. */
const [BEFORE, AFTER] = [`(?<![^\\s'"(\\[{<\\-/:‘“«—–])`, `(?![^\\s'")\\]}>\\-/:.,;!?\\\\’”»—–])`];
const body = (name: string, allowed: string): string =>
  `(?<${name}>(?!\\s)${allowed}{1,1000}?)(?<!\\s)`;
const MARKUP = new RegExp(
  [
    '\\\\(?<escaped>[^])',
    `(?:\\s|\\\\ )?\\[(?:\\d+|[#*][\\w-]*|[\\w.-]+)\\]_${AFTER}`,
    `${BEFORE}\`\`${body('literal', '[^]')}\`\`${AFTER}`,
    // Authors leave out the escaped space that a role needs after a word.
    `(?::(?<role>[a-z][\\w:.+-]{0,40}):|${BEFORE}_?)\`${body('text', '[^`]')}\`(?<suffix>__?|:[a-z]+:)?`,
    `${BEFORE}(?<stars>\\*\\*?)(?![*)\\]'"])${body('stressed', '[^]')}\\k<stars>${AFTER}`,
    `${BEFORE}\\|${body('substituted', '[^|]')}\\|_{0,2}${AFTER}`,
    `${BEFORE}(?<linked>[a-zA-Z\\d]{1,40}(?:[.-][a-zA-Z\\d]{1,40}){0,8})__?${AFTER}`,
    '[<&]',
  ].join('|'),
  'g',
);

type Parts = Record<string, string | undefined>;

/** A paragraph of reStructuredText as HTML. `substitutions` has what each `|name|` stands for. */
export function htmlOf(text: string, substitutions = new Map<string, string>()): string {
  return text.replace(MARKUP, (typed, ...rest) => {
    const {
      escaped,
      literal,
      role,
      text: held,
      suffix = '',
      stressed,
      substituted,
      linked,
    } = rest.at(-1) as Parts;
    if (escaped) return escapeText(escaped.trim());
    if (literal) return `<code>${escapeText(literal)}</code>`;
    if (held)
      return interpreted(held, role ?? (suffix.startsWith('_') ? 'doc' : suffix.slice(1, -1)));
    if (stressed) return escapeText(stressed.replace(/\\(.)/g, '$1'));
    if (substituted) return htmlOf(substitutions.get(substituted) ?? substituted);
    if (linked) return `<a href="">${linked}</a>`;
    return typed.length === 1 ? escapeText(typed) : '';
  });
}

function interpreted(typed: string, role: string): string {
  if (role === 'math') return `<span class=math>$${escapeText(typed)}$</span>`;
  if (/^(?:foot)?cite|^(?:del|strike|raw-)/.test(role)) return '';
  if (/^su[pb]/.test(role))
    return `<${role.slice(0, 3)}>${escapeText(typed)}</${role.slice(0, 3)}>`;
  if (/^(?:code|samp|kbd|file|command|literal|)$/.test(role))
    return `<code>${escapeText(typed.replaceAll('\\\\', '\\'))}</code>`;
  const label = /^([^<]*\S)\s+<[^<>]+>$/.exec(typed)?.[1];
  if (role === 'numref' || role === 'eq') return crossReference(role === 'eq' ? role : typed);
  if (role === 'issue' || role === 'pr') return escapeText(label ?? `#${typed}`);
  if (role === 'pep' || role === 'rfc')
    return escapeText(label ?? `${role.toUpperCase()} ${typed}`);
  // Sphinx shows only the last part of a name after a tilde.
  const name = label ?? typed.replace(/^~(?:\w*\.)*|^[!./]|^<(.*)>$/, '$1');
  const words = escapeText(role === 'ref' && !label ? name.replace(/[-_]/g, ' ') : name);
  return /^(?:doc|ref)$/.test(role) ? `<a href="">${words}</a>` : `<code>${words}</code>`;
}

export function substitutionsIn(source: string): Map<string, string> {
  const definitions = source.matchAll(
    /^[ \t]*\.\. \|([^|\n]+)\| +([\w-]+)::(.*(?:\r?\n[ \t]+[^\s:.].*)*)/gm,
  );
  const character = (_: string, code: string): string =>
    String.fromCodePoint(Math.min(Number.parseInt(code, 16), 0x10ffff));
  return new Map(
    Array.from(definitions, ([, name, kind, value = '']) => {
      if (kind !== 'unicode') return [name!, kind === 'replace' ? value.trim().slice(0, 500) : ''];
      return [
        name!,
        value
          .replace(/ \.\. .*/, '')
          .trim()
          .replace(/(?:U\+|0x|\\[ux])([\da-f]+) ?/gi, character),
      ];
    }),
  );
}
