export const MEASURES = { loss: 'Loss', rougeL: 'ROUGE-L', bleu4: 'BLEU-4' } as const;
export type Measure = keyof typeof MEASURES;

export function scoreText(measure: Measure, score: number): string {
  return score.toFixed(measure === 'loss' ? 2 : 1);
}

/** Between the figures as they are shown, so that a reader's own subtraction agrees. */
export function changeOf(measure: Measure, from: number, to: number): number {
  return Number(scoreText(measure, to)) - Number(scoreText(measure, from));
}
