import { type Item, judgeOptionPrompt, judgePrompt } from './prompts';
import type { Starter } from './starter';

/** `wrong` and `broken` fail a question. One that is `vague` or `trivial` is only worth less. */
export const VERDICTS = ['good', 'wrong', 'broken', 'vague', 'trivial'] as const;

/** The chance of each verdict. They add up to 1. */
export type Verdict = Record<(typeof VERDICTS)[number], number>;

export function judgeQuestions(
  starter: Starter,
  items: readonly Item[],
): Promise<(Verdict | undefined)[]> {
  return starter.chances(items.map(judgePrompt), VERDICTS);
}

/** The chance that each option is plausible and wrong. */
export async function judgeOptions(
  starter: Starter,
  item: Item,
  options: readonly string[],
): Promise<number[]> {
  const prompts = options.map((option) => judgeOptionPrompt(item, option));
  return (await starter.chances(prompts, ['yes', 'no'])).map((chances) => chances?.yes ?? 0);
}
