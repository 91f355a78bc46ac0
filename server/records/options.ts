import type { ReaderKind } from './check';

export const DEVICES = ['auto', 'cpu', 'webgpu', 'tensorflow'] as const;
export type DeviceChoice = (typeof DEVICES)[number];

export const PRECISIONS = ['int8', 'fp32'] as const;
export type Precision = (typeof PRECISIONS)[number];

export const PRESETS = ['default', 'paper'] as const;
export type PresetName = (typeof PRESETS)[number];

/** What training changes: a LoRA adapter on the frozen model, or every weight. */
export const TUNINGS = ['adapter', 'full'] as const;
export type Tuning = (typeof TUNINGS)[number];

export const DEFAULT_MODEL = 'google/flan-t5-base';
/** Offered beside the default model before the first task, for slower or smaller machines. */
export const SMALL_MODEL = 'google/flan-t5-small';

/** What a masked-LM reader starts from: the fastest of the common ones, and never tuned on QA. */
export const DEFAULT_MASKED_LM = 'distilbert/distilbert-base-uncased';

/** What every job that runs a model is told. */
export interface ModelOptions {
  /** The folder that holds, or will hold, the project's state. */
  project: string;
  /** A hub name or a folder. Absent: the project's own model, or else the preset's. */
  model?: string;
  preset?: PresetName;
  /** In place of the preset's, for a project with no task yet. */
  maxInputTokens?: number;
  device?: DeviceChoice;
  threads?: number;
  /** Of generating and answering on the CPU. Training, and every GPU, use `fp32`. Absent: `int8`. */
  precision?: Precision;
  seed?: number;
  /** False: no reader checks the questions. */
  check?: boolean;
  /** True: after the questions that pass come up to as many drafts that failed the check. */
  showFailed?: boolean;
  /** The reader of extractive rows. Absent: the project's masked LM, if it is nearly as good. */
  reader?: ReaderKind;
}

export interface ModelChoice extends ModelOptions {
  /** True: a project with no task will train every weight, as it does under the paper's preset. */
  full?: boolean;
  /** False: such a project begins with the model as it is, and without the starter's `Focus`. */
  starter?: boolean;
}

/** Only project/ knows what lies in it. */
export const PROJECT_FOLDER = '.uqg';
