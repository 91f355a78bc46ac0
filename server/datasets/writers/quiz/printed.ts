// A quiz on paper, and its key: pages that need no other file and run no script.
import type { Example } from '../../../records/example';
import { PRINTED_BY_US } from '../../../records/output-layouts';
import { letterOf } from '../../rows/options';
import type { Examples, Settings, Writer, Writing } from '../writer';
import { type Item, itemsOf } from './item';
import { html, passageHtml, xml } from './markup';
import { PRINT_STYLE } from './print-style';
import { textOf } from './tags';

/** Four options of this many characters fit on a line. */
const BRIEF_OPTION = 14;
/** A passage of more characters may run over the end of a page. */
const LONG_PASSAGE = 900;
/** How much of a passage the key quotes, on each side of the answer. */
const QUOTED = 160;

const END = '</body>\n</html>\n';

/** With `passages`, as a worksheet: each passage stands once, above all of its questions. */
export function printed({ passages }: { passages: boolean }): { content: Writer; key: Writer } {
  const grouped = async (examples: Examples, writing: Writing): Promise<Map<string, Item[]>> => {
    const groups = new Map<string, Item[]>();
    for await (const item of itemsOf(examples, writing)) {
      const passage = passages ? item.example.passage.trim() : '';
      if (!groups.has(passage)) groups.set(passage, []);
      groups.get(passage)!.push(item);
    }
    return groups;
  };
  return {
    async *content(examples, writing) {
      const groups = await grouped(examples, writing);
      const total = [...groups.values()].flat().length;
      const blanks = `<p class="blanks">Name <span></span> Date <span></span> Score <span></span> / ${total}</p>`;
      yield opening('quiz', writing.settings, blanks);
      for (const [passage, items] of groups) {
        if (passage) yield passageBox(passage, writing.rows + 1, writing.rows + items.length);
        else if (writing.rows > 0) yield '<hr>\n';
        for (const item of items) {
          writing.wrote(item.example, ['references']);
          yield numbered(item, writing.rows, roomFor(item));
        }
      }
      yield END;
    },
    async *key(examples, writing) {
      const { title } = writing.settings;
      yield opening('key', { ...writing.settings, title: `${title}: answer key` });
      const items = [...(await grouped(examples, writing)).values()].flat();
      for (const [at, item] of items.entries()) yield numbered(item, at + 1, solutionOf(item));
      yield END;
    },
  };
}

function opening(sheet: 'quiz' | 'key', { title, seed }: Settings, below = ''): string {
  // Each seed puts the options in another order, and so has a key of its own.
  const version = seed === 0 ? '' : `<p>Version ${seed}</p>`;
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
${PRINTED_BY_US}
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${xml(title)}</title>
<style>${PRINT_STYLE}</style>
</head>
<body class="${sheet}">
<header><h1>${html(title)}</h1>${version}${below}</header>
`;
}

function numbered({ kind, question }: Item, number: number, below: string): string {
  // A cloze question's gap is one underscore, which is easily missed on paper.
  const asked = html(question.replace(/(?<!\S)_(?![^\s.,?])/g, '________'));
  return `<section class="item ${kind}"><b>${number}.</b><div><p dir="auto">${asked}</p>${below}</div></section>\n`;
}

function passageBox(passage: string, first: number, last: number): string {
  const heading = first === last ? `question ${first}` : `questions ${first} to ${last}`;
  const paragraphs = passage.split(/[\r\n]+/).map((text) => `<p dir="auto">${html(text)}</p>`);
  const long = passage.length > LONG_PASSAGE ? ' long' : '';
  return `<div class="passage${long}"><h2>Read this for ${heading}</h2>${paragraphs.join('')}</div>\n`;
}

/** The options to choose from, or lines to write on. */
function roomFor({ kind, options, answer }: Item): string {
  if (kind === 'short' || kind === 'essay') {
    // A hand writes about 45 letters on a line, and a student uses more words than the key.
    const needed = answer ? Math.min(8, 1 + Math.ceil(answer.length / 45)) : 6;
    return '<div class="line"></div>'.repeat(kind === 'short' ? 1 : needed);
  }
  const texts = kind === 'yesNo' ? ['Yes', 'No'] : options;
  const brief = texts.every(({ length }) => length <= BRIEF_OPTION) ? ' brief' : '';
  const entries = texts.map(
    (text, at) =>
      `<li><span class="mark">${kind === 'choice' ? letterOf(at) : ''}</span> <span dir="auto">${html(text)}</span></li>`,
  );
  return `<ol class="options${brief}">${entries.join('')}</ol>`;
}

function solutionOf({ kind, example, answer, options }: Item): string {
  const letter = kind === 'choice' ? `${letterOf(options.indexOf(answer))}. ` : '';
  const shown = kind === 'yesNo' ? (answer === 'yes' ? 'Yes' : 'No') : answer;
  const right = [letter + shown, ...(example.answers ?? [])].map((text) => `<b>${html(text)}</b>`);
  return [
    `<p dir="auto">${answer ? right.join(' or ') : '<i>No answer is given.</i>'}</p>`,
    example.explanation ? `<p dir="auto">${html(example.explanation)}</p>` : '',
    evidenceFor(example),
    `<p class="about">${html(about(example))}</p>`,
  ].join('');
}

/** The words around an answer that is a span, or else a short passage whole. */
function evidenceFor(example: Example): string {
  const { passage, answer = '', answerStart } = example;
  if (!passage.trim() || (answerStart === undefined && passage.length > 3 * QUOTED)) return '';
  let quoted = example;
  if (answerStart !== undefined) {
    const start = answerStart > QUOTED ? passage.lastIndexOf(' ', answerStart - QUOTED) + 1 : 0;
    const end = passage.indexOf(' ', answerStart + answer.length + QUOTED);
    const lead = start > 0 ? '… ' : '';
    const text = lead + (end < 0 ? passage.slice(start) : `${passage.slice(start, end)} …`);
    quoted = { ...example, passage: text, answerStart: answerStart - start + lead.length };
  }
  return `<blockquote dir="auto">${passageHtml(quoted)}</blockquote>`;
}

function about({ id, source, split, columns }: Example): string {
  const place = source && [source.file, source.line].filter(Boolean).join(':');
  const named = Object.entries({ source: place, id, split, ...columns }).flatMap(([name, value]) =>
    value === undefined ? [] : `${name}: ${[value].flat().map(textOf).join(', ')}`,
  );
  return named.join(' · ');
}
