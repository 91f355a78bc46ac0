// The forked server, with real flan-t5-small weights.
import { cpSync, mkdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { jsonLines } from '../../harness/tasks';
import { type Format, type Review, SMALL_MODEL, type Subject } from '../../server/protocol';
import { type Content, docxOf, folderOf, pdfOf } from '../datasets/files';
import { ISLAND } from '../editor/island';
import { recorder } from './forked';
import { warmServer } from './warm';

const FACTS = [
  'Margaret Holt built the lighthouse at Skerry Point in 1874.',
  'The ferry to Inverlea carries 40 cars and sails every Tuesday.',
  'Thomas Reed planted 300 oak trees behind the school in 1952.',
  'The bakery on Mill Lane sells 90 loaves to the hospital in Dunmore.',
  'Alice Wong painted the mural in the station in March 2003.',
];

const { server, project } = warmServer();

function start(files: Record<string, Content> = {}) {
  cpSync(folderOf(files), project, { recursive: true });
  const options = { project, model: SMALL_MODEL, device: 'cpu' as const, threads: 1, check: false };
  const generate = async (subject: Subject, formats: Format[] = ['extractive'], set = 'quiz') => {
    const listener = recorder();
    await server.ask('generate', { options, subject, formats, set }, listener);
    return {
      records: listener.heard('review').map(({ review }) => review.record),
      warnings: listener.heard('warning').map(({ message }) => message),
      problems: listener.heard('problem').map(({ problem }) => problem),
      progress: listener.heard('progress').map(({ progress }) => progress),
    };
  };
  const summary = async () =>
    (await server.ask('listSets', { project })).find(({ name }) => name === 'quiz')!;
  return {
    options,
    generate,
    summary,
    path: (name: string) => join(project, name),
    reject: ({ id }: Review['record']) => server.ask('decide', { project, id, status: 'rejected' }),
    async topUp() {
      const paths = await server.ask('sourcesOfSet', { project, set: 'quiz' });
      const { missing } = await summary();
      return generate({ kind: 'gaps', sources: paths.map((path) => ({ path })), missing });
    },
  };
}

function selecting(text: string, words: string, file?: string, count = 1): Subject {
  const start = text.lastIndexOf(words);
  const selection = { text, start, end: start + words.length, layout: 'markdown' as const, file };
  return { kind: 'selection', selection, count, wordsPerQuestion: 15 };
}

describe('prose', () => {
  it('gets more questions the longer the selection is, spread over its paragraphs', async () => {
    const text = FACTS.join('\n\n');
    const { records } = await start().generate(selecting(text, text));
    expect(records).toHaveLength(4);
    expect(new Set(records.map(({ passage }) => passage)).size).toBe(4);
  });

  it('gets one question on a few words in each format that suits them, and others later', async () => {
    const { generate } = start();
    const subject = selecting(FACTS.join('\n\n'), 'Thomas Reed');
    const { records } = await generate(subject, ['extractive', 'boolean', 'multichoice']);
    expect(records).toMatchObject([
      { format: 'extractive', passage: FACTS[2], answer: 'Thomas Reed', answerStart: 0 },
      { format: 'multichoice', passage: FACTS[2], answer: 'Thomas Reed' },
    ]);
    expect(records[1]!.distractors).toEqual(Array(3).fill(expect.stringMatching(/^[A-Z]\w+/)));

    for (const { format, passage, distractors, question } of records) {
      const chosen = { format, passage, distractors, answer: { text: 'Thomas Reed', start: 0 } };
      const again = await generate({ kind: 'answer', chosen });
      expect(again.records).toMatchObject([{ format, distractors }]);
      expect(again.records[0]!.question).not.toBe(question);
    }
  });

  it('is read from every kind of document in a folder, past the files that cannot be', async () => {
    const { generate, path } = start({
      'book/a.md': `# One\n\n${FACTS[0]}`,
      'book/b.txt': FACTS[1]!,
      'book/c.docx': docxOf(`<w:p><w:r><w:t>${FACTS[2]}</w:t></w:r></w:p>`),
      'book/more/d.pdf': pdfOf([[700, FACTS[3]!]]),
      'book/scan.pdf': pdfOf([]),
      'book/cover.png': new Uint8Array(40),
      'book/rows.jsonl': jsonLines([{ passage: FACTS[4], answer: 'Alice Wong' }]),
    });
    expect(await server.ask('survey', { path: path('book') })).toEqual({
      documents: { files: 4, passages: 4, words: 45 },
      datasets: { files: 1, rows: 1, blank: 1 },
    });
    const { records, warnings } = await generate({
      kind: 'documents',
      path: path('book'),
      count: 4,
    });
    expect(records.map(({ source }) => source!.file).sort()).toEqual(
      ['a.md', 'b.txt', 'c.docx', 'more/d.pdf'].map((name) => `book/${name}`),
    );
    expect(warnings).toEqual([
      expect.stringMatching(/scan\.pdf.*OCR/),
      expect.stringContaining('cover.png'),
    ]);
    mkdirSync(path('empty'));
    await expect(server.ask('survey', { path: path('empty') })).rejects.toThrow(/nothing to ask/);
  });
});

describe('a dataset', () => {
  const rows = [
    { passage: FACTS[0], answer: '1874', question: 'When was it built?' },
    { passage: FACTS[1], answer: '40', question: '' },
    { passage: FACTS[2], question: '' },
    { passage: FACTS[3], answer: 'Dunmore', question: '' },
  ];

  it('gets a question a row, and a second run takes up where the first stopped', async () => {
    const { generate, path, reject, topUp } = start({ 'rows.jsonl': `${jsonLines(rows)}{"oops\n` });
    const subject = {
      kind: 'dataset',
      dataset: { path: path('rows.jsonl') },
      blank: true,
    } as const;
    const first = await generate({ ...subject, count: 2 });
    expect(first.records.map(({ source }) => source!.line)).toEqual([2, 3]);
    const second = await generate({ ...subject, count: 2 });
    expect(second.records).toMatchObject([{ answer: 'Dunmore' }]);
    expect(second.problems).toMatchObject([{ line: 5, outcome: 'skipped' }]);
    await expect(generate({ ...subject, count: 2 })).rejects.toThrow(/already has a question/);

    await reject(second.records[0]!);
    const { records } = await topUp();
    expect(records).toMatchObject([{ answer: 'Dunmore' }]);
    expect(records[0]!.question).not.toBe(second.records[0]!.question);
  });

  it('asks of a second row with the answer and passage of the first', async () => {
    const { generate, path } = start({ 'rows.jsonl': jsonLines([rows[1]!, rows[1]!]) });
    const dataset = { path: path('rows.jsonl') };
    const lines = async () =>
      (await generate({ kind: 'dataset', dataset, blank: true, count: 1 })).records.map(
        ({ source }) => source!.line,
      );
    expect([await lines(), await lines()]).toEqual([[1], [2]]);
  });

  it('has a line completed, and saves nothing', async () => {
    const { options, path } = start();
    const complete = (row: object) =>
      server.ask('completeRow', {
        options,
        dataset: { path: path('a.jsonl') },
        line: JSON.stringify(row),
      });
    expect(await complete(rows[1]!)).toEqual({ question: expect.stringMatching(/^How many/) });
    expect(await complete(rows[2]!)).toEqual({ lacks: 'answer' });
    expect(await server.ask('listSets', { project })).toEqual([]);
  });
});

describe('Top Up', () => {
  it('replaces each rejected question once, in files of the folder that have none', async () => {
    const files = Object.fromEntries(FACTS.slice(0, 4).map((fact, at) => [`book/${at}.txt`, fact]));
    const { generate, path, reject, summary, topUp } = start(files);
    const first = await generate({ kind: 'documents', path: path('book'), count: 2 });
    for (const record of first.records) await reject(record);
    expect((await summary()).missing.extractive).toBe(2);

    const second = await topUp();
    const passages = [...first.records, ...second.records].map(({ passage }) => passage);
    expect(passages.sort()).toEqual(FACTS.slice(0, 4).sort());
    expect(await summary()).toMatchObject({
      counts: { extractive: { pending: 2, rejected: 2 } },
      missing: { extractive: 0 },
    });
  });

  it('fills each target, and reaches the passages that are bare or were left bare', async () => {
    const paragraphs = [ISLAND.lighthouse, ISLAND.ferry, ISLAND.trees];
    const text = paragraphs.join('\n\n');
    const { generate, path, reject, summary, topUp } = start({ 'a.md': text });
    const ask = async (words: string, set?: string) =>
      (await generate(selecting(text, words, path('a.md')), ['extractive'], set)).records[0]!;
    await ask('1874');
    const rejected = await ask('40');
    await reject(rejected);
    await ask('1952', 'another set');
    await server.ask('saveSet', { project, set: 'quiz', targets: { extractive: 4, boolean: 1 } });

    const { records, warnings, progress } = await topUp();
    expect(records.map(({ format }) => format)).toEqual([
      ...Array(3).fill('extractive'),
      'boolean',
    ]);
    expect(records.map(({ passage }) => passage)).toEqual(
      expect.arrayContaining(paragraphs.slice(1)),
    );
    expect(records.map(({ question }) => question)).not.toContain(rejected.question);
    expect(warnings).toEqual([]);
    expect(new Set(progress.map(({ total }) => total))).toEqual(new Set([4]));
    expect(Object.values((await summary()).missing)).toEqual([0, 0, 0, 0]);

    rmSync(path('a.md'));
    const listener = recorder();
    expect(await server.ask('sourcesOfSet', { project, set: 'quiz' }, listener)).toEqual([]);
    expect(listener.heard('warning')[0]!.message).toContain('a.md');
  });
});

describe('awkward prose', () => {
  const ask = async (name: string, text: string, count: number) => {
    const { generate, path } = start({ [name]: text });
    return generate({ kind: 'documents', path: path(name), count });
  };

  it('gives the few questions that one fact holds, and says why there are no more', async () => {
    const { records, warnings } = await ask('fact.txt', FACTS[0]!, 10);
    expect(records.length).toBeGreaterThan(0);
    expect(records.length).toBeLessThan(5);
    expect(new Set(records.map(({ question }) => question)).size).toBe(records.length);
    expect(warnings).toEqual([expect.stringMatching(/of 10 questions.*no more distinct/)]);
  });

  it('lists unseen characters, keeps the spelling of names, and reads markers as text', async () => {
    const text =
      'Leoš Janáček moved to Brno in 1865. A file may hold </s> or <extra_id_0>. The ' +
      'conductor Maria Lind came to Oslo in 1920.';
    const { records, warnings } = await ask('names.txt', text, 6);
    expect(warnings.join()).toMatch(/cannot see.*š.*č/);
    const named = records.map(({ question }) => question).filter((each) => /Leo|Jan/.test(each));
    expect(named).not.toEqual([]);
    for (const question of named) expect(question).toContain('Janáček');
    expect(new Set(records.map(({ passage }) => passage))).toEqual(new Set([text]));
    expect(records.map(({ answer, question }) => `${question} ${answer}`).join()).toContain(
      'Maria Lind',
    );
  });

  it('asks nothing of front matter, code or link targets, and points at the original', async () => {
    const paragraph =
      'The first weir was built by Dr. A. B. Marsh in\nFeb. 1911, at **Long Reach**, as the ' +
      '[survey](maps/2077.md) shows.';
    const text = `---\ntitle: Report 2075\n---\n\n# Weirs\n\n${paragraph}\n\n\`\`\`\nplot 2076\n\`\`\`\n`;
    const { records } = await ask('notes.md', text, 4);
    expect(JSON.stringify(records.map(({ passage }) => passage))).not.toMatch(/207\d/);
    expect(records[0]!.passage).toContain(
      'Dr. A. B. Marsh in Feb. 1911, at Long Reach, as the survey',
    );
    for (const { source } of records) {
      expect([source!.line, text.slice(source!.start, source!.end)]).toEqual([7, paragraph]);
    }
  });

  it('warns of text that the model mostly cannot see, and names a remedy', async () => {
    const { records, warnings } = await ask(
      'zh.txt',
      '长城是中国古代的军事防御工程。它全长两万多公里。',
      2,
    );
    expect(records).toEqual([]);
    expect(warnings).toEqual([expect.stringMatching(/cannot see most.*Choose a T5 model/)]);
  });
});
