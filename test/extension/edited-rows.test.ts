import fc from 'fast-check';
import { expect, test } from 'vitest';
import { afterEdit } from '../../extension/workbench/edited-rows';

function pointAt(text: string, offset: number) {
  const lines = text.slice(0, offset).split('\n');
  return { line: lines.length - 1, character: lines.at(-1)!.length };
}

/** Replaces `from` to `to`, and follows the row that starts at `row`. */
function follow(text: string, row: number, from: number, to: number, typed: string) {
  const range = { start: pointAt(text, from), end: pointAt(text, to) };
  return afterEdit(pointAt(text, row), { range, text: typed }, () => text.slice(row, from));
}

// `@` is where the row starts, and the edit replaces what is between `«` and `»`.
test.each([
  ['{"a":1}\n@{"a":«2»}\n', 'x', false],
  ['@{"a":"}"«»}\n{"a":2}', 'x', false],
  ['@{"a":1}\n{"a":«2»}', 'x', true],
  ['@{"a": broken\n{"a":«2»}', 'x', true],
  ['[@{"a":1},{"a":«2»}]', 'x', true],
  ['[\n@  {\n    "a": «1»\n  }\n]', 'x', false],
  ['@a,"two\n«lines»"\nb,c', 'x', false],
  ['@a,b\n«c»,d', 'x', true],
  ['a,b\n«@c,d\n»e,f', '', false],
  ['«a,b\n»@c,d', '', true],
  ['a,b\n«»@c,d', 'new,row\n', true],
  ['a,b\n«»@c,d', 'x', false],
])('in %j, typing %j keeps the finding: %s', (marked, typed, kept) => {
  const at = (sign: string) => marked.slice(0, marked.indexOf(sign)).replace(/[@«»]/g, '').length;
  const now = follow(marked.replace(/[@«»]/g, ''), at('@'), at('«'), at('»'), typed);
  expect(now !== undefined).toBe(kept);
});

test('a row after an edit is found at its new place', () => {
  const some = fc.string({ unit: fc.constantFrom('a', '\n'), maxLength: 6 });
  const property = fc.property(some, some, some, some, (before, old, typed, gap) => {
    const lead = `${before}${old}${gap},`;
    const now = follow(`${lead}{}`, lead.length, before.length, before.length + old.length, typed);
    const edited = `${before}${typed}${gap},`;
    expect(now).toEqual(pointAt(edited, edited.length));
  });
  fc.assert(property, { seed: 1 });
});
