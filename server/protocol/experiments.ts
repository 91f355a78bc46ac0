import type { ModelOptions } from '../records/options';
import { request } from './requests';

interface Planned {
  /** The plan's file. Its datasets are looked for beside it. */
  plan: string;
}

/** Checks a plan, and says what its model would download. */
export const PlanDownload = request<Planned, { model: string; bytes: number } | null>(
  'experiment/download',
);

/** Returns the path of the report in Markdown. After a cancel, the same request goes on. */
export const RunExperiment = request<
  Planned & Pick<ModelOptions, 'device' | 'threads' | 'precision'>,
  string
>('experiment/run');
