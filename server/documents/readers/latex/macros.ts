import { LIMITS } from '../../../files/limits';
import { Refusal } from '../../refusal';
import { type Cursor, nameIn, type Node } from './syntax';

interface Macro {
  parameters: number;
  /** The value of the first, where that may be left out. */
  fallback?: Node[];
  body: Node[];
}

/** The author's own commands, which often hold a name or a number. */
export class Macros {
  private readonly defined = new Map<string, Macro>();
  private readonly expanding = new Set<Macro>();
  private length = 0;

  /** Takes in a definition, if this command starts one. */
  define(command: string, cursor: Cursor): boolean {
    if (!/^(?:(?:(?:re)?new|provide)command|DeclareRobustCommand|[gex]?def)\*?$/.test(command))
      return false;
    const name = nameIn(cursor.argument());
    let parameters = Number(nameIn(cursor.option()));
    const fallback = cursor.option();
    while (command.endsWith('def') && cursor.peek() && cursor.peek()!.kind !== 'group')
      parameters += Number(cursor.next()!.text.startsWith('#'));
    const body = cursor.argument();
    // With TeX's own programming in it, a body would be read as stray words.
    const isProgram = body.some(
      ({ kind, text }) => kind === 'command' && /@|^if|^let$|def$/.test(text),
    );
    if (!isProgram) this.defined.set(name, { parameters: Math.min(parameters, 9), fallback, body });
    return true;
  }

  /** Hands `read` what a command stands for, in the command's place, if it is the author's. */
  expand({ text: name, start }: Node, cursor: Cursor, read: (nodes: Node[]) => void): boolean {
    const macro = this.defined.get(name);
    if (!macro || this.expanding.size > 50) return false;
    const values = Array.from({ length: macro.parameters }, (_, at) =>
      at === 0 && macro.fallback ? (cursor.option() ?? macro.fallback) : cursor.argument(),
    );
    // Only an argument may use the same command again, or there would be no end of it.
    if (this.expanding.has(macro) && values.length === 0) return true;
    const place = { start, end: cursor.reached };
    const filled = (nodes: Node[]): Node[] =>
      nodes.flatMap((node) => {
        const value = node.kind === 'sign' ? values[Number(node.text.slice(1)) - 1] : undefined;
        const text = /math|display/.test(node.kind) ? withValues(node.text, values) : node.text;
        this.spend(value ? sizeOf(value) : text.length + 1);
        return (
          value ?? { ...node, ...place, text, children: node.children && filled(node.children) }
        );
      });
    const entry = values.length === 0 ? macro : { ...macro };
    this.expanding.add(entry);
    read(filled(macro.body));
    this.expanding.delete(entry);
    return true;
  }

  private spend(characters: number): void {
    if ((this.length += characters) <= LIMITS.markupLength) return;
    const limit = LIMITS.markupLength.toLocaleString('en');
    throw new Refusal(
      `its own commands come to over ${limit} characters. Look for one that uses itself.`,
    );
  }
}

function sizeOf(nodes: Node[]): number {
  return nodes.reduce(
    (size, { text, children }) => size + 1 + (children ? sizeOf(children) : text.length),
    0,
  );
}

function withValues(formula: string, values: Node[][]): string {
  return formula.replace(/#(\d)/g, (_, number: string) =>
    sourceOf(values[Number(number) - 1] ?? []),
  );
}

function sourceOf(nodes: Node[]): string {
  return nodes
    .map(({ kind, text, children }) =>
      children ? `{${sourceOf(children)}}` : kind === 'command' ? `\\${text}` : text,
    )
    .join('');
}
