import { spawnSync } from 'node:child_process';
import { appendFileSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { jsonLines, rowsAbout } from '../../harness/tasks';
import { writeTinyModel } from '../../harness/tiny-model';
import { BLOCK, blocksOf, shardOf, sharesOf } from '../../server/generation/shards';
import { commandLine } from '../support/command-line';
import { needsProgram } from '../support/needs';
import { scratch } from '../support/scratch';

test('shards hold every block once, in order and evenly, and shares add up', () => {
  const sizes = [fc.nat(2000), fc.integer({ min: 1, max: 20 }), fc.nat(500)] as const;
  fc.assert(
    fc.property(...sizes, (length, count, total) => {
      const items = Array.from({ length: length + 1 }, (_, at) => at);
      const blocks = blocksOf(items);
      const shards = Array.from({ length: count }, (_, at) =>
        shardOf(blocks, { index: at + 1, count }),
      );
      expect(shards.flat(2)).toEqual(items);
      const lengths = shards.map((shard) => shard.length);
      expect(Math.max(...lengths) - Math.min(...lengths)).toBeLessThanOrEqual(1);
      expect(sharesOf(total, blocks).reduce((sum, share) => sum + share)).toBe(total);
    }),
    { seed: 1 },
  );
});

describe('uqg generate', async () => {
  const here = scratch();
  const uqg = await commandLine(here, 'tiny');
  await writeTinyModel(join(here, 'tiny'));
  const rows = rowsAbout('bridge', 2 * BLOCK + 10);
  // A row that is left out must not move the later ones into other blocks.
  writeFileSync(
    join(here, 'rows.jsonl'),
    jsonLines(rows.with(3, { ...rows[3]!, answer: '北京', passage: '北京是中国的首都。' })),
  );
  const builders = ['Margaret Holt', 'Flora Munro', 'Thomas Reed', 'Duncan Gray', 'Alice Wong'];
  const works = ['bridge', 'library', 'harbour', 'chapel', 'school', 'mill', 'theatre'];
  const facts = Array.from(
    { length: BLOCK + 20 },
    (_, at) => `${builders[at % 5]} built the ${works[at % 7]} of Inverlea in ${1700 + at}.`,
  );
  writeFileSync(join(here, 'prose.txt'), facts.join('\n\n'));
  const FLAGS = '--model tiny --device cpu --threads 1 --beams 2';
  const read = (name: string) => readFileSync(join(here, name), 'utf8');
  const whole = uqg(`generate rows.jsonl ${FLAGS} --json`).stdout;

  test('in shards under GNU parallel writes what one run does', needsProgram('parallel'), () => {
    const command = [process.execPath, uqg.path, 'generate', 'rows.jsonl', ...FLAGS.split(' ')];
    const sharding = ['--shard', '{}/4', '-o', 'parts/{}.jsonl', ':::', '1', '2', '3', '4'];
    const { status, stderr } = spawnSync('parallel', [...command, ...sharding], {
      cwd: here,
      env: uqg.env,
    });
    expect(status, String(stderr)).toBe(0);
    const parts = [1, 2, 3, 4].map((shard) => read(`parts/${shard}.jsonl`));
    expect(parts.map((part) => part.split('\n').length - 1)).toEqual([BLOCK - 1, BLOCK, 10, 0]);
    expect(parts.join('')).toBe(whole);
  });

  test('shares a count between the shards of prose', async () => {
    // Only a real starter drafts questions that can be offered.
    const uqg = await commandLine(here);
    const ask = (more = '') =>
      uqg(`generate prose.txt ${FLAGS} --count 32 --no-check --json${more}`).rows;
    const [first, second] = [ask(' --shard 1/3'), ask(' --shard 2/3')];
    expect([first.length, second.length]).toEqual([28, 4]);
    expect([...first, ...second, ...ask(' --shard 3/3')]).toEqual(ask());
  });

  test('takes up a run that stopped in the middle of a line, and writes no block again', () => {
    const command = `generate rows.jsonl ${FLAGS} -o out.jsonl`;
    uqg(command);
    // The state of a run that was killed while it added its second block.
    const block =
      whole
        .split('\n')
        .slice(0, BLOCK - 1)
        .join('\n')
        .replaceAll('bridge', 'BRIDGE') + '\n';
    const progress = {
      ...JSON.parse(read('out.jsonl.progress')),
      blocks: 1,
      bytes: Buffer.byteLength(block),
    };
    writeFileSync(join(here, 'out.jsonl'), `${block}{"id":"bri`);
    writeFileSync(join(here, 'out.jsonl.progress'), JSON.stringify(progress));

    expect(uqg(command).stderr).toMatch(/out.jsonl holds 1 of 3 blocks/);
    expect(read('out.jsonl')).toBe(block + whole.slice(block.length));
    expect(uqg(command)).toMatchObject({ status: 0, stderr: 'out.jsonl holds 3 of 3 blocks.\n' });
  });

  test('overwrites nothing that it did not write', () => {
    const command = `generate rows.jsonl ${FLAGS} --limit 2 -o`;
    const refusal = (pattern: RegExp) => ({ status: 2, stderr: expect.stringMatching(pattern) });
    expect(uqg(`${command} prose.txt`)).toMatchObject(refusal(/prose.txt already exists/));
    uqg(`${command} two.jsonl`);
    expect(uqg(`${command} two.jsonl --precision fp32`)).toMatchObject(
      refusal(/other input, settings/),
    );
    appendFileSync(join(here, 'two.jsonl'), 'mine');
    expect(uqg(`${command} two.jsonl`)).toMatchObject(refusal(/has been changed/));
    expect(read('two.jsonl')).toMatch(/mine$/);
    expect(uqg(`${command} x --shard 0/2`)).toMatchObject(refusal(/I from 1 to N/));
  });
});
