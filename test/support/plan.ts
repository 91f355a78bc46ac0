import { jsonLines, taskAbout } from '../../harness/tasks';

/** A name that would be a link, an element or two cells, were it not kept as text. */
export const ODD_NAME = '[river](command:quit) <b>|';

/** A plan of three tiny tasks with its datasets, for a model in the folder `tiny`. */
export function planFiles(changes: object = {}) {
  const plan = {
    model: './tiny',
    tasks: [
      { name: 'bridge', data: 'bridge.jsonl' },
      { name: ODD_NAME, data: 'river.jsonl' },
      { name: 'tower', data: 'tower.jsonl' },
    ],
    rows: { train: 12, test: 30 },
    strategies: ['strider', 'finetune'],
    maxInputTokens: 96,
    epochs: 2,
    learningRate: 0.02,
    replaySize: 3,
    beams: 1,
    ...changes,
  };
  const datasets = ['bridge', 'river', 'tower'].map((name) => [
    `${name}.jsonl`,
    jsonLines(taskAbout(name, 16, 2, 32)),
  ]);
  return { ...Object.fromEntries(datasets), 'tiny.plan.json': JSON.stringify(plan) } as Record<
    string,
    string
  >;
}
