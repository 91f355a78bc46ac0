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

  test('has every word in a window, and any answer whole in one, and teaches [SEP] in the rest', () => {
    const words = fc.array(fc.stringMatching(/^[a-z]{1,7}$/), {
      minLength: 4,
      maxLength: 200,
      size: 'max',
    });
    const property = fc.property(words, fc.nat(), (all, pick) => {
      const at = pick % (all.length - 3);
      const [before, answer] = [
        all
          .slice(0, at)
          .map((word) => `${word} `)
          .join(''),
        all.slice(at, at + 4).join(' '),
      ];
      const query = row(all.join(' '), { answerStart: before.length });
      const windows = encoding.windows(query);
      expect(Math.max(...windows.map(({ inputIds }) => inputIds.length))).toBeLessThanOrEqual(160);
      expect(new Set(windows.flatMap(({ words }) => words.map(({ start }) => start))).size).toBe(
        all.length,
      );

      const targets = (encoding.lesson(query, answer) as { targetIds: number[] }[]).map(
        ({ targetIds }) => targetIds,
      );
      const spelled = [...tokenizer.encode(answer), separator];
      expect(targets).toContainEqual(spelled);
      expect(targets).toEqual(
        windows.map(({ words }) =>
          words[0]!.start <= before.length && words.at(-1)!.end >= before.length + answer.length
            ? spelled
            : [separator],
        ),
      );
    });
    fc.assert(property, { seed: 1, numRuns: 60 });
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
    const { start, end } = bestSpan(masks, tokenizer.words(passage))!;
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

  test('may use every mask', () => {
    expect(spanOf(masksOf(['bob'], ['lives']))).toBe('Bob lives');
  });
});
