// The replay page has two lanes, so that turning a page or excluding a row never waits for the model.
import type { Explainer } from '../../learning/results/explain';
import { ReplayLister, type ReplayRange } from '../../learning/results/replay-listing';
import type { Example } from '../../records/example';
import type { ReplayMark } from '../../records/task';
import { type InProject, job, type OnModel, type Opener } from '../job';

type OfTask = InProject & { task: string };

const lister = new ReplayLister();

const openExplainer: Opener<Explainer> = async (options, reporter) =>
  (await import('../../learning/results/explain')).Explainer.open(options, reporter);

export const listReplay = job('replay', ({ project, task, ...range }: OfTask & ReplayRange) =>
  lister.list(project, task, range),
);

/** Gives a row the mark, or takes it off. A page cannot say which: its last change may be on its way. */
export const toggleMark = job(
  'replay',
  async ({ project, task, id, mark }: OfTask & { id: string; mark: ReplayMark }) => {
    await lister.toggle(project, task, id, mark);
    return null;
  },
);

/** Runs the project's model on some rows. It stays loaded until `releaseReplay`. */
export const explainRows = job(
  'explainer',
  async ({ options, rows }: OnModel & { rows: Example[] }, running) =>
    (await running.keep(openExplainer, options)).explain(rows),
);

export const releaseReplay = job<null, null>(
  { in: 'server', frees: ['replay', 'explainer'] },
  () => null,
);
