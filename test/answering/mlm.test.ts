import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { TINY_IDS, writeTinyBert } from '../../harness/tiny-bert';
import { bestSpan, freeAnswer } from '../../server/answering/mlm/decoding';
import { MASKS, MlmEncoding } from '../../server/answering/mlm/encoding';
import { WordPiece } from '../../server/encoding/word-piece';
import type { Query } from '../../server/records/question';
import { scratch } from '../support/scratch';

const tokenizer = await WordPiece.load(await writeTinyBert(scratch()));
const encoding = new MlmEncoding(tokenizer, 160);
const { start, separator, mask } = TINY_IDS;
const row = (passage: string, extra: Partial<Query> = {}): Query => ({
  id: 'a',
  format: 'extractive',
  passage,
  question: 'Who?',
  distractors: [],
  ...extra,
});

describe('WordPiece', () => {
  test('gives each word its own characters, whatever it does to them', () => {
    const text = ' 😀 Róme,\u00a0OSLO \u00ad 北京是首都。';
    const words = tokenizer.words(text);
    expect(words.map(({ start, end }) => text.slice(start, end)).join('|')).toBe(
      '😀|Róme|,|OSLO|北|京|是|首|都|。',
    );
    expect(tokenizer.decode(words.slice(1, 6).flatMap(({ ids }) => ids))).toBe('rome, oslo 北京');
  });

  test('keeps a literal mask or separator as text', () => {
    expect(tokenizer.encode('[MASK] [SEP]').filter((id) => id <= mask)).toEqual([]);
  });
});

describe('the encoding', () => {
  test('puts the masks before the question and the passage, and targets the answer and [SEP]', () => {
    const masks = Array(MASKS).fill(mask);
    expect(encoding.lesson(row('Ann lives in Rome.', { answerStart: 13 }), 'Rome')).toEqual([
      {
        inputIds: [
          start,
          ...masks,
          separator,
          ...tokenizer.encode('who?'),
          separator,
          ...tokenizer.encode('ann lives in rome.'),
          separator,
        ],
        targetIds: [...tokenizer.encode('rome'), separator],
      },
    ]);
  });

  test('has every word in a window, and teaches [SEP] in those before the answer', () => {
    const sentence = fc.array(fc.stringMatching(/^[a-z]{4,7}$/), {
      minLength: 4,
      maxLength: 40,
      size: 'max',
    });
    const sentences = fc.array(sentence, { minLength: 1, maxLength: 8 });
    const property = fc.property(sentences, fc.nat(), fc.nat(), (all, which, pick) => {
      const passage = all.map((words) => `The ${words.join(' ')}.`).join(' ');
      const own = all[which % all.length]!;
      const at = pick % (own.length - 3);
      const answer = own.slice(at, at + 4).join(' ');
      const answerStart = passage.indexOf(` ${answer}`) + 1;
      const query = row(passage, { answerStart });
      const windows = encoding.windows(query);
      expect(Math.max(...windows.map(({ inputIds }) => inputIds.length))).toBeLessThanOrEqual(160);
      expect(
        new Set(windows.flatMap(({ excerpt }) => excerpt.flat().map(({ start }) => start))),
      ).toEqual(new Set(tokenizer.words(passage).map(({ start }) => start)));

      const found = windows.findIndex(({ excerpt }) =>
        excerpt.some(
          (run) => run[0]!.start <= answerStart && run.at(-1)!.end >= answerStart + answer.length,
        ),
      );
      expect(encoding.lesson(query, answer)).toEqual(
        windows.slice(0, found + 1).map(({ inputIds }, index) => ({
          inputIds,
          targetIds: index === found ? [...tokenizer.encode(answer), separator] : [separator],
        })),
      );
    });
    fc.assert(property, { seed: 1, numRuns: 60 });
  });

  describe('of a long passage', () => {
    const filler = 'Bob lives in the canal. ';
    const passage = `Ann lives in Rome. ${filler.repeat(30)}Ann is in Oslo. ${filler.repeat(30)}`;
    const firstOf = (query: Query) =>
      new MlmEncoding(tokenizer, 512)
        .windows(query)[0]!
        .excerpt.map((run) => passage.slice(run[0]!.start, run.at(-1)!.end));

    test("shows first the sentences with the question's words, in order, and marks the gap", () => {
      expect(firstOf(row(passage, { question: 'Where is Ann?' }))).toEqual([
        expect.stringMatching(/^Ann lives in Rome\. Bob/),
        `${filler}Ann is in Oslo. ${filler}`.trim(),
      ]);
    });

    test('shows more at once where the answer is no span', () => {
      const [span, free] = (['extractive', 'boolean'] as const).map(
        (format) => tokenizer.encode(firstOf(row(passage, { format })).join(' ')).length,
      );
      expect(span).toBeLessThanOrEqual(96);
      expect(free).toBeGreaterThan(300);
    });
  });

  test('takes an answer of l_max tokens, and says why it cannot take more', () => {
    const lesson = (count: number) =>
      encoding.lesson(row('ann '.repeat(40), { answerStart: 0 }), 'ann '.repeat(count).trim());
    expect(lesson(MASKS)).toMatchObject([{ targetIds: tokenizer.encode('ann '.repeat(MASKS)) }]);
    expect(lesson(MASKS + 1)).toMatch(/takes 33 tokens, and the masked-LM reader spells 32/);
    expect(encoding.refusal(row(' '))).toMatch(/no passage/);
    expect(encoding.refusal(row('Ann', { question: 'who '.repeat(100) }))).toMatch(/no room/);
  });
});

describe('decoding', () => {
  /** Masks that like these tokens, the first best. */
  function masksOf(...likes: string[][]) {
    const logProbabilities = new Float32Array(likes.length * 128).fill(-20);
    likes.forEach((texts, at) =>
      texts.forEach((text, rank) => {
        const id = text === '[SEP]' ? separator : tokenizer.encode(text)[0]!;
        logProbabilities[at * 128 + id] = -0.1 - rank;
      }),
    );
    return { logProbabilities, vocabulary: 128, separatorId: separator };
  }
  const passage = 'Bob lives in ROME, Ann in Oslo.';
  const spanOf = (masks: ReturnType<typeof masksOf>) => {
    const { start, end } = bestSpan(masks, [tokenizer.words(passage)])!;
    return passage.slice(start, end);
  };

  test("held to spans, follows the passage's n-grams and returns its characters", () => {
    const masks = masksOf(['in'], ['lima', 'rome'], ['[SEP]'], ['oslo']);
    expect(spanOf(masks)).toBe('in ROME');
    expect(tokenizer.decode(freeAnswer(masks).ids)).toBe('in lima');
  });

  test('held to spans, is never empty', () => {
    const masks = masksOf(['[SEP]', 'ann'], ['[SEP]']);
    expect(spanOf(masks)).toBe('Ann');
    expect(freeAnswer(masks).ids).toEqual([]);
  });

  test('held to spans, takes what the likely ones share over a lone one that is a little likelier', () => {
    const masks = masksOf(['bob', 'oslo'], ['lives', '[SEP]'], ['in', '[SEP]'], ['[SEP]']);
    // Alone, "Oslo" scores -0.05 and "Bob lives in" -0.13.
    masks.logProbabilities[tokenizer.encode('oslo')[0]!] = 0;
    masks.logProbabilities[tokenizer.encode('bob')[0]!] = -2.4;
    masks.logProbabilities[128 + separator] = -0.1;
    expect(spanOf(masks)).toBe('Bob lives in');
  });

  test('held to spans, forgives a later mask for being less sure', () => {
    expect(spanOf(masksOf(['bob'], ['[SEP]', 'lives'], ['[SEP]']))).toBe('Bob lives');
  });

  test('held to spans, never crosses a gap in the excerpt', () => {
    const words = tokenizer.words(passage);
    const masks = masksOf(['bob'], ['oslo', '[SEP]'], ['[SEP]']);
    expect(bestSpan(masks, [words.slice(0, 1), words.slice(-2)])).toMatchObject({ end: 3 });
  });

  test('may use every mask', () => {
    expect(spanOf(masksOf(['bob'], ['lives']))).toBe('Bob lives');
  });
});
