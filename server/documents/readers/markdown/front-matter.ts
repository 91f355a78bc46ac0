import { unwrapped } from '../../wording';
import { textOfHtml } from '../html';

/** The length of the YAML or TOML at the top of a text, and the title in it. */
export function frontMatterOf(text: string): { length: number; title: string } | undefined {
  const opening =
    /^\ufeff?(?:\s*\n(?=---\s+\w+:))?(---|\+\+\+)[ \t]*(?=[\r\n])(?!\s*\n\s*\n(?!\w+ ?[:=]))/.exec(
      text.slice(0, 200),
    );
  if (!opening) return undefined;
  const rest = text.slice(opening[0].length);
  const closing = (opening[1] === '---' ? /^(?:---|\.\.\.)[ \t]*$/m : /^\+\+\+[ \t]*$/m).exec(rest);
  const fields = rest.slice(0, closing?.index);
  // Prose between two rules is no front matter.
  if (!closing || (fields.trim() && !/^["']?[\w.-]+["']? ?[:=]|^#/m.test(fields))) return undefined;
  return { length: opening[0].length + closing.index + 3, title: titleIn(fields) };
}

/** The one field that is needed. Front matter is often a template that no YAML parser accepts. */
function titleIn(frontMatter: string): string {
  const field = /^title[ \t]*[:=][ \t]*(?:[>|][+-]?)?(.*(?:\r?\n[ \t]+.*)*)/im.exec(frontMatter);
  const value = unwrapped(field?.[1] ?? '');
  const quoted = /^(["'])(.*)\1(?: #.*)?$/.exec(value)?.[2]?.replace(/\\(")|'(')/g, '$1$2');
  return textOfHtml(quoted ?? value.replace(/ #.*/, '')).replaceAll('`', '');
}
