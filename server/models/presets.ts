import { DEFAULT_ENCODING, PAPER_ENCODING } from '../encoding/presets';
import type { Encoding } from '../records/encoding';
import { DEFAULT_MODEL, type ModelChoice, type PresetName, type Tuning } from '../records/options';

/** What differs between our defaults and the paper's settings. docs/learning.md gives the reasons. */
export interface Preset {
  model: string;
  encoding: Encoding;
  /** λ_ori of Eq. 7. */
  lambda: Record<Tuning, number>;
  /** Whether the Fisher is scaled to mean 1, which lets one λ serve models of any size. */
  normaliseFisher: boolean;
  dropStopWords: boolean;
}

export const PRESET_SETTINGS: Record<PresetName, Preset> = {
  default: {
    model: DEFAULT_MODEL,
    encoding: DEFAULT_ENCODING,
    lambda: { adapter: 0.1, full: 0.1 },
    normaliseFisher: true,
    dropStopWords: true,
  },
  paper: {
    model: 'google-t5/t5-base',
    encoding: PAPER_ENCODING,
    lambda: { adapter: 120_000, full: 120_000 },
    normaliseFisher: false,
    dropStopWords: false,
  },
};

/** What a new project trains. */
export function tuningOf({ full, preset }: Pick<ModelChoice, 'full' | 'preset'>): Tuning {
  return full || preset === 'paper' ? 'full' : 'adapter';
}
