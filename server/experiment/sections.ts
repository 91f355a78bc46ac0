// What a report says, in the order of the paper's tables, for any way of showing it.
import { mean } from '../metrics/continual';
import { MEASURE_NAMES, MEASURES, METEOR_NOTE, type TextScores } from '../records/measures';
import type { Plot } from './plot';
import type { Difference, Report, StrategyReport } from './report';

export interface Section {
  title: string;
  text: string;
  /** The first row is the header. */
  table?: string[][];
  plots?: Plot[];
}

/** What each takes away from STRIDER, with the paper's name for that where it has one. */
const ABLATIONS: Partial<Record<string, string>> = {
  'fixed-lambda': 'similarity (-ST)',
  random: 'difficulty (-D)',
  'no-replay': 'replay (-ER)',
  'replay-only': 'EWC',
};
const MEASURE_HEADER = Object.values(MEASURE_NAMES);

const fixed = (value: number): string => value.toFixed(2);
const cells = (scores: TextScores): string[] => MEASURES.map((measure) => fixed(scores[measure]));
const gap = (difference?: Difference): string =>
  difference ? `${fixed(difference.value)} (${difference.interval.map(fixed).join(' to ')})` : '';

/** A table with no rows is left out. */
export function sectionsOf(report: Report): Section[] {
  const names = report.tasks.map(({ name }) => name);
  const unified = report.strategies.filter(({ strategy }) => strategy !== 'dedicated');
  const sections = [
    overview(report),
    continual(unified, 'seen', 'The mean over the tasks so far, averaged over the stages (Eq. 8).'),
    continual(unified, 'first', 'The score on the first task, averaged over the stages (Eq. 9).'),
    trends(unified, names),
    lastModel(unified, names),
    dedicated(report.strategies, names),
    ablations(unified),
    costs(report.strategies),
  ];
  return sections.filter(({ table }) => table?.length !== 1);
}

function overview({ model, devices, tasks, missing }: Report): Section {
  const runs = missing.map(({ strategy, seed }) => `${strategy} with seed ${seed}`).join(', ');
  return {
    title: 'The experiment',
    text:
      `${model} on ${devices.join(' and ')}. Figures are means over the seeds. A difference has ` +
      'its 95% interval from resampling the test rows, which leaves out how much seeds differ. ' +
      METEOR_NOTE +
      (runs && ` Not run yet: ${runs}.`),
    table: [
      ['task', 'training rows', 'dev rows', 'test rows'],
      ...tasks.map(({ name, rows }) => [name, ...[rows.train, rows.dev, rows.test].map(String)]),
    ],
  };
}

function continual(reports: StrategyReport[], which: 'seen' | 'first', text: string): Section {
  return {
    title: `M_${which} (Table 1)`,
    text,
    table: [
      ['strategy', ...MEASURE_HEADER, "strider's lead in BLEU-4"],
      ...reports.map((one) => [
        one.strategy,
        ...cells(one[which]),
        gap(one.behindStrider?.[which]),
      ]),
    ],
  };
}

function trends(reports: StrategyReport[], stages: string[]): Section {
  const plot = (which: 'seen' | 'first', title: string): Plot => ({
    name: which,
    title,
    stages,
    lines: reports.map((one) => ({ label: one.strategy, values: one[`${which}Trend`] })),
  });
  return {
    title: 'Trends (Figure 5)',
    text: 'BLEU-4 after each task.',
    plots: [plot('seen', 'The mean on all tasks so far'), plot('first', `On ${stages[0]!}`)],
  };
}

function lastModel(reports: StrategyReport[], names: string[]): Section {
  const rowsOf = (name: string, task: number): string[][] =>
    reports.map(({ strategy, last }) => [
      name,
      strategy,
      ...cells(last[task]!),
      last[task]!.loss.toFixed(3),
    ]);
  return {
    title: 'The last model (Table 2)',
    text: 'On each task. Loss is cross-entropy per token of the test questions.',
    table: [['task', 'strategy', ...MEASURE_HEADER, 'loss'], ...names.flatMap(rowsOf)],
  };
}

function dedicated(reports: StrategyReport[], names: string[]): Section {
  const [own, strider] = ['dedicated', 'strider'].map((name) =>
    reports.find(({ strategy }) => strategy === name),
  );
  const rowOf = (name: string, task: number): string[] => [
    name,
    ...[own!, strider!].map(({ last }) => fixed(last[task]!.bleu4)),
    gap(own!.behindStrider?.last[task]),
  ];
  return {
    title: 'Unified against dedicated (Table 3)',
    text: "BLEU-4 of a model for each task, and of strider's last one.",
    table: [
      ['task', 'dedicated', 'strider', "strider's lead"],
      ...(own && strider ? names.map(rowOf) : []),
    ],
  };
}

function ablations(reports: StrategyReport[]): Section {
  const ablated = reports.filter((one) => ABLATIONS[one.strategy] && one.behindStrider);
  return {
    title: 'Ablations (Table 4)',
    text: 'BLEU-4 when STRIDER lacks one part, and what that costs.',
    table: [
      ['without', 'M_seen', 'cost', 'M_first', 'cost'],
      ...ablated.map(({ strategy, seen, first, behindStrider }) => [
        ABLATIONS[strategy]!,
        fixed(seen.bleu4),
        gap(behindStrider!.seen),
        fixed(first.bleu4),
        gap(behindStrider!.first),
      ]),
    ],
  };
}

function costs(reports: StrategyReport[]): Section {
  return {
    title: 'Forgetting and cost',
    text:
      'Forgetting is how far the earlier tasks end below their best BLEU-4, on average. Loss is ' +
      'the mean over the tasks at the end. Time includes scoring. Storage is the models and rows ' +
      'that a strategy must keep.',
    table: [
      ['strategy', 'seeds', 'forgetting', 'test loss', 'minutes', 'MB stored'],
      ...reports.map((one) => [
        one.strategy,
        String(one.seeds.length),
        fixed(one.forgetting),
        mean(one.last.map(({ loss }) => loss)).toFixed(3),
        (one.seconds / 60).toFixed(1),
        (one.storedBytes / 1e6).toFixed(1),
      ]),
    ],
  };
}
