export const MEASURE_NAMES = {
  bleu1: 'BLEU-1',
  bleu2: 'BLEU-2',
  bleu3: 'BLEU-3',
  bleu4: 'BLEU-4',
  meteor: 'METEOR',
  rougeL: 'ROUGE-L',
} as const;

export type Measure = keyof typeof MEASURE_NAMES;
export const MEASURES = Object.keys(MEASURE_NAMES) as Measure[];

/** Each from 0 to 100. */
export type TextScores = Record<Measure, number>;

export const METEOR_NOTE =
  'METEOR has no paraphrase table here, so it is lower than published ones.';
