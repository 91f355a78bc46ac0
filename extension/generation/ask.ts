import type { ChosenAnswer, Review } from '../../server/protocol';
import type { Context } from '../context/context';
import { stream } from './stream';
import { chosenWriter } from './writers/chosen';

/**
 * Adds a question on an answer of the author's choosing. It is never one that the set has, so
 * asking again gives another wording, or none and a warning.
 */
export function askAbout(
  context: Context,
  project: string,
  { set, ...chosen }: ChosenAnswer & { set: string },
): Promise<Review[]> {
  // The wrong options are often what a better version needs, and a language model can write them.
  const distractors = chosenWriter() ? undefined : chosen.distractors;
  return stream(context, { project, set }, { kind: 'answer', chosen: { ...chosen, distractors } });
}
