import { DEFAULT_ENCODING, PAPER_ENCODING } from '../encoding/presets';
import type { Encoding } from '../records/encoding';
import { DEFAULT_MODEL, type PresetName } from '../records/options';

/** What differs between our defaults and the paper's settings. docs/learning.md gives the reasons. */
export interface Preset {
  model: string;
  encoding: Encoding;
  /** λ_ori of Eq. 7. */
  lambda: number;
  /** Whether the Fisher is scaled to mean 1, which lets one λ serve models of any size. */
  normaliseFisher: boolean;
  dropStopWords: boolean;
}

export const PRESET_SETTINGS: Record<PresetName, Preset> = {
  default: {
    model: DEFAULT_MODEL,
    encoding: DEFAULT_ENCODING,
    lambda: 0.1,
    normaliseFisher: true,
    dropStopWords: true,
  },
  paper: {
    model: 'google-t5/t5-base',
    encoding: PAPER_ENCODING,
    lambda: 120_000,
    normaliseFisher: false,
    dropStopWords: false,
  },
};
