import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Command } from 'commander';
import fc from 'fast-check';
import { describe, expect, it, vi } from 'vitest';
import { addScore } from '../../server/cli/model/score';
import { scoreTexts } from '../../server/metrics/score';
import { InputError } from '../../server/system/errors';
import { needsPublicData, PUBLIC_DATA } from '../support/needs';
import { scratch } from '../support/scratch';

describe('scoreTexts', () => {
  it('gives the values worked out on paper', () => {
    // 4 of 5 words, 2 of 4 pairs, 1 of 3 triples, no run of four; the reference has 6 words.
    const scores = scoreTexts(['a b c x e'], [['a b c d e f']]);
    const brevity = 100 * Math.exp(1 - 6 / 5);
    expect(scores.bleu1).toBeCloseTo(brevity * 0.8, 10);
    expect(scores.bleu2).toBeCloseTo(brevity * Math.sqrt(0.8 * 0.5), 10);
    expect(scores.bleu3).toBeCloseTo(brevity * Math.cbrt((0.8 * 0.5) / 3), 10);
    expect(scores.bleu4).toBe(0);
    expect(scores.rougeL).toBeCloseTo((244 * 0.8 * (4 / 6)) / (4 / 6 + 1.44 * 0.8), 10);
  });

  it('gives the METEOR worked out on paper, with a stem and a synonym', () => {
    // All four words match, in one chunk. "the" is a function word, and "today" is left over.
    const { meteor } = scoreTexts(['the dogs bought bones'], [['the dog purchased bones today']]);
    const matched = 0.25 + 0.75 * (0.6 + 0.8 + 1);
    const [precision, recall] = [matched / 2.5, matched / 3.25];
    const mean = (precision * recall) / (0.85 * precision + 0.15 * recall);
    expect(meteor).toBeCloseTo(100 * mean * (1 - 0.6 * (1 / 4) ** 0.2), 10);
    expect(scoreTexts(['the constructor'], [['a __proto__', 'the constructor']]).meteor).toBe(100);
  });

  it('credits a repeated word no more than one reference holds it', () => {
    expect(scoreTexts(['a a a a'], [['a a b c', 'a d e f']]).bleu1).toBe(50);
  });

  it('sums BLEU over the corpus, and averages ROUGE-L over rows', () => {
    expect(scoreTexts(['a b c', 'x'], [['a b c'], ['y']])).toMatchObject({ bleu1: 75, rougeL: 50 });
  });

  it('takes the shorter of two equally close references, and the best of each for ROUGE-L', () => {
    expect(scoreTexts(['a b c'], [['a b c d', 'a b']])).toMatchObject({ bleu1: 100, rougeL: 100 });
  });

  it('ignores case and the spacing of punctuation, unless the text is tokenized', () => {
    const [written, gold] = [["Who is Zoë's aunt?"], [["who is zoë 's aunt ?"]]];
    expect(scoreTexts(written, gold).bleu4).toBe(100);
    expect(scoreTexts(written, gold, { tokenized: true }).bleu2).toBe(0);
  });

  it('refuses rows that do not line up', () => {
    expect(() => scoreTexts([], [])).toThrow(InputError);
    expect(() => scoreTexts(['a'], [])).toThrow(/1 texts but references for 0/);
    expect(() => scoreTexts(['a', 'b'], [['a'], []])).toThrow(/Row 2 has no reference/);
  });

  it('stays within 0 and 100 whatever the text, and ignores the order of rows', () => {
    const text = fc.string({ unit: fc.constantFrom('a ', 'b ', 'C', '?', ' ') });
    const row = fc.tuple(text, fc.array(text, { minLength: 1, maxLength: 3 }));
    const score = (rows: [string, string[]][]) =>
      Object.values(
        scoreTexts(
          rows.map(([written]) => written),
          rows.map(([, gold]) => gold),
        ),
      );
    const property = fc.property(fc.array(row, { minLength: 1 }), (rows) => {
      const reversed = score(rows.toReversed());
      score(rows).forEach((value, index) => {
        expect(value).toBeGreaterThanOrEqual(0);
        expect(value).toBeLessThanOrEqual(100 + 1e-9);
        expect(value).toBeCloseTo(reversed[index], 9);
      });
    });
    fc.assert(property, { seed: 11 });
  });
});

describe('uqg score', () => {
  async function run(hyp: string, refs: string[], ...flags: string[]) {
    const program = new Command();
    addScore(program);
    const write = vi.spyOn(process.stdout, 'write').mockReturnValue(true);
    try {
      const files = ['--hyp', hyp, ...refs.flatMap((ref) => ['--ref', ref])];
      await program.parseAsync(['score', ...files, ...flags], { from: 'user' });
      return write.mock.calls.map(([text]) => text).join('');
    } finally {
      write.mockRestore();
    }
  }

  function file(content: string | Buffer) {
    const path = join(scratch(), 'lines.txt');
    writeFileSync(path, content);
    return path;
  }

  it('reads a BOM, CRLF, a blank question and a row with fewer references', async () => {
    const text = await run(file('\ufeffa b\r\n\r\n'), [file('x y\n\n'), file('a b\nc')]);
    expect(text).toMatch(/ROUGE-L +50\.00\nrows +2\nMETEOR has no paraphrase table/);
  });

  it('names the file that is wrong', async () => {
    const two = file('a\nb\n');
    await expect(run(two, [file('a\n')])).rejects.toThrow(/lines\.txt has 1 lines, but .* has 2/);
    await expect(run(two, [file('a\n \n')])).rejects.toThrow(/Line 2 is blank in .*lines\.txt/);
    await expect(run(two, [`${two}.gone`])).rejects.toThrow(/gone: there is no such file/);
    await expect(run(file(''), [two])).rejects.toThrow(/is empty/);
    await expect(run(file(Buffer.from([0xe9, 10])), [two])).rejects.toThrow(/UTF-8/);
  });

  it.for([
    {
      files: ['nlg-eval/hyp.txt', 'nlg-eval/ref1.txt', 'nlg-eval/ref2.txt'],
      expected: '55.0000 42.8174 28.4043 20.1143 52.2104',
    },
    {
      files: ['nqg/nonlm.sample.test.hyp.txt', 'nqg/tgt-test.txt'],
      expected: '33.9643 18.5706 11.9603 8.1481 34.2228',
      // The METEOR 1.5 jar, with -m 'exact stem synonym' -w '1.0 0.6 0.8'.
      meteor: 13.01,
    },
  ])(
    "equals nlg-eval's scorers on $files.0",
    needsPublicData,
    async ({ files, expected, meteor }) => {
      const [hyp, ...refs] = files.map((name) => join(PUBLIC_DATA, 'metrics', name));
      const scores = JSON.parse(await run(hyp!, refs, '--tokenized', '--json'));
      const measures = ['bleu1', 'bleu2', 'bleu3', 'bleu4', 'rougeL'];
      expect(measures.map((measure) => scores[measure].toFixed(4)).join(' ')).toBe(expected);
      if (meteor) expect(Math.abs(scores.meteor - meteor)).toBeLessThan(0.5);
    },
  );
});
