import { createHash } from 'node:crypto';
import { stringify } from 'csv-stringify/sync';
import type { Example } from '../../../records/example';
import { letteredOptions } from '../option-order';
import { type Answered, type Examples, isAnswered, UNANSWERED, type Writing } from '../writer';
import { html, passageHtml } from './markup';
import { tagsOf } from './tags';

const HEADER = `#separator:tab
#html:true
#notetype:Basic
#tags column:3
#deck column:4
#guid column:5
`;

/** Notes for Anki's File > Import: a question on the front, its answer and passage on the back. */
export async function* ankiText(examples: Examples, writing: Writing): AsyncGenerator<string> {
  const { seed, title } = writing.settings;
  yield HEADER;
  for await (const example of examples()) {
    if (!isAnswered(example)) {
      writing.lose(example, UNANSWERED);
      continue;
    }
    const { deck, ...columns } = example.columns ?? {};
    const isNamed = typeof deck === 'string';
    const tags = tagsOf(isNamed ? { ...example, columns } : example, '::', writing);
    const cells = [
      // Anki would take [sound:…], [latex] and [$] for its own commands.
      ...sidesOf(example, seed).map((side) => side.replaceAll('[', '&#91;')),
      tags.map((tag) => tag.replace(/\s+/g, '_')).join(' '),
      isNamed ? deck : title,
      guidOf(example, title),
    ];
    writing.wrote(example, ['references']);
    // A line that starts with # is a comment.
    yield stringify([cells], { delimiter: '\t', quoted_match: /^#/ });
  }
}

function sidesOf(example: Answered, seed: number): [front: string, back: string] {
  const { passage, question, answer, answers = [], explanation } = example;
  const options = letteredOptions(example, seed);
  const right = html(new Map(options).get(answer) ?? answer);
  const others = answers.map((text) => `<br>or ${html(text)}`).join('');
  const reason = explanation ? `<p>${html(explanation)}</p>` : '';
  const quotation =
    passage.trim() && `<blockquote><small>${passageHtml(example)}</small></blockquote>`;
  return [
    html([question, ...options.map(([, line]) => line)].join('\n')),
    right + others + reason + quotation,
  ];
}

/**
 * Anki updates the note that has this name, and keeps its schedule. Two files may both number their
 * rows from 1, so the id alone would overwrite another deck's card.
 */
function guidOf({ id, source }: Example, title: string): string {
  const origin = createHash('sha256').update(source?.file ?? title);
  return `${id}@${origin.digest('hex').slice(0, 8)}`;
}
