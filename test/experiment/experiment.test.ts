import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { writeTinyModel } from '../../harness/tiny-model';
import { type ExperimentRequest, runExperiment } from '../../server/experiment/experiment';
import { ExperimentPlan, planSchema } from '../../server/experiment/plan';
import type { RunEvent } from '../../server/experiment/runner';
import { STRATEGY_NAMES } from '../../server/records/strategies';
import { silent } from '../../server/system/reporter';
import { commandLine } from '../support/command-line';
import { planFiles } from '../support/plan';
import { scratch } from '../support/scratch';

async function folderWith(changes: object = {}) {
  const folder = scratch();
  await writeTinyModel(join(folder, 'tiny'), 'flan', { num_layers: 1, num_decoder_layers: 1 });
  for (const [name, text] of Object.entries(planFiles(changes)))
    writeFileSync(join(folder, name), text);
  return folder;
}

async function run(
  folder: string,
  more: Partial<ExperimentRequest> = {},
  hear?: (event: RunEvent) => void,
) {
  const started: Extract<RunEvent, { event: 'start' }>[] = [];
  const request = {
    plan: join(folder, 'tiny.plan.json'),
    device: 'cpu',
    threads: 1,
    ...more,
  } as const;
  const { report } = await runExperiment(request, silent, (event) => {
    if (event.event === 'start') started.push(event);
    hear?.(event);
  });
  return { report, started };
}

describe('every strategy', async () => {
  const folder = await folderWith({ strategies: STRATEGY_NAMES });
  const { report, started } = await run(folder);
  const read = (name: string) => readFileSync(join(folder, 'tiny.results', name), 'utf8');

  test('shares one first task, and then replays and penalises in its own way', () => {
    expect(started.filter(({ task }) => task === 'bridge')).toHaveLength(1);
    const last = started.filter(({ task }) => task === 'tower');
    const ways = last.map(({ strategy, rows, lambda }) => [strategy, [rows.replayed, lambda > 0]]);
    expect(Object.fromEntries(ways)).toEqual({
      strider: [6, true],
      finetune: [0, false],
      random: [6, true],
      'fixed-lambda': [6, true],
      'no-replay': [0, true],
      'replay-only': [6, false],
      multitask: [24, false],
      dedicated: [0, false],
    });
    expect(new Set(report.strategies.map(({ last }) => last[2]!.loss)).size).toBe(8);
  });

  test('is in the report, where names stay text', () => {
    expect(JSON.parse(read('report.json'))).toEqual(JSON.parse(JSON.stringify(report)));
    expect(report.tasks[0]!.rows).toEqual({ train: 12, dev: 2, test: 30 });
    for (const part of ['Table 1', 'Table 2', 'Table 3', 'Table 4', 'Figure 5', 'no paraphrase']) {
      for (const page of ['report.md', 'report.html']) expect(read(page)).toContain(part);
    }
    expect(read('report.md')).toContain('| \\[river\\](command:quit) \\<b\\>\\| | strider |');
    for (const page of ['report.html', 'seen.svg']) {
      expect(read(page)).toContain('&lt;b&gt;');
      expect(read(page)).not.toMatch(/<b>|NaN|undefined|\b(src|href)=/);
    }
  });

  test("leaves no model, and none of the datasets' text", () => {
    expect(readdirSync(join(folder, 'tiny.results/work'))).toEqual([]);
    expect(read('runs/strider-0.json')).not.toMatch(/bridge|city/);
  });

  test('gives the same figures when run alone, stopped, and taken up again', async () => {
    const output = join(folder, 'alone');
    const stop = ({ event, ...rest }: RunEvent) => {
      if (event === 'start' && 'task' in rest && rest.task === 'tower') throw new Error('stopped');
    };
    await expect(run(folder, { output, strategy: 'random' }, stop)).rejects.toThrow('stopped');
    const again = await run(folder, { output, strategy: 'random' });
    expect(again.started.map(({ task }) => task)).toEqual(['tower']);
    expect(again.report.missing).toHaveLength(7);
    const { seen, last } = report.strategies.find(({ strategy }) => strategy === 'random')!;
    expect(again.report.strategies).toMatchObject([{ seen, last }]);
  });

  test('is not run twice, nor mixed with the runs of other settings', async () => {
    expect((await run(folder)).started).toEqual([]);
    writeFileSync(join(folder, 'tiny.plan.json'), planFiles({ epochs: 3 })['tiny.plan.json']!);
    await expect(run(folder)).rejects.toThrow(
      /-0\.json is from a plan with other settings or rows/,
    );
  });
});

describe('uqg experiment', () => {
  test('prints events, and last the report', async () => {
    const uqg = await commandLine(await folderWith({ seeds: [0, 4] }));
    const { rows, stderr } = uqg(
      'experiment tiny.plan.json --seed 4 --device cpu --threads 1 --json',
    );
    expect(rows[0], stderr).toMatchObject({ event: 'start', strategy: 'strider', seed: 4 });
    expect(rows.at(-1)).toMatchObject({
      event: 'report',
      strategies: [{ seeds: [4] }, { strategy: 'finetune' }],
      missing: [{ seed: 0 }, { seed: 0 }],
    });
  });

  test('names every fault of a plan, and trains nothing', async () => {
    const tasks = [
      { name: 'a', data: 'gone.jsonl' },
      { name: 'b', data: 'river.jsonl', test: 'lost.csv' },
    ];
    const folder = await folderWith({ tasks, strategies: ['strider', 'ewc'], epoch: 2 });
    const { status, stderr } = (await commandLine(folder))('experiment tiny.plan.json');
    expect(status).toBe(2);
    for (const fault of [
      /tasks.0.data: .*gone.jsonl/,
      /tasks.1.test: .*lost.csv/,
      /strategies.1: .*finetune/,
      /"epoch"/,
    ]) {
      expect(stderr).toMatch(fault);
    }
    expect(existsSync(join(folder, 'tiny.results'))).toBe(false);
  });
});

test('a plan whose datasets cannot serve names each of them', async () => {
  const folder = await folderWith();
  writeFileSync(
    join(folder, 'river.jsonl'),
    planFiles()['river.jsonl']!.split('\n').slice(0, 20).join('\n'),
  );
  writeFileSync(join(folder, 'tower.jsonl'), '');
  await expect(run(folder)).rejects.toThrow(
    /tasks.1: .* has 2 test rows[^]*tasks.2: .*tower.jsonl/,
  );
});

test('the plans and the schema that ship agree with the code', () => {
  const json = (name: string) => JSON.parse(readFileSync(`experiments/${name}.json`, 'utf8'));
  // `tsx scripts/plan-schema.ts` writes it.
  expect(json('plan.schema')).toEqual(planSchema());
  for (const name of ['paper', 'laptop']) {
    expect(ExperimentPlan.parse(json(`${name}.plan`)).strategies.toSorted()).toEqual(
      STRATEGY_NAMES.toSorted(),
    );
  }
});
