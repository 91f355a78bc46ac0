import { remember } from '../../authoring/sources/watched';
import { revise, type Revised } from '../../authoring/update';
import { requireSet, setsWith } from '../../project/reviews/sets';
import { type Format, FORMATS } from '../../records/example';
import type { WriterChoice } from '../../records/writer';
import { type InProject, job, type OnModel } from '../job';
import { keeperOf, logsOf } from '../open-project';
import { generate } from './generation';

/** Of one set, or of each. It is gentle, because killing its worker would lose what that has read. */
export const status = job(
  { in: 'status', gentle: true },
  async ({ project, set }: InProject & { set?: string }) => {
    const { statusOf } = await import('../../authoring/sources/status');
    const { reviews } = await logsOf({ project }).list();
    const sets = await setsWith(project, reviews);
    const statuses = [];
    for (const each of set === undefined ? sets : [requireSet(project, sets, set)])
      statuses.push(await statusOf(project, each, reviews));
    return statuses;
  },
);

interface Update extends OnModel {
  set: string;
  reviewer?: string;
  /** For new passages. Absent: those that the set has. */
  formats?: Format[];
  writer?: WriterChoice;
}

/**
 * Streams `review` notices. If it is stopped, the passages that still lack their questions are new
 * to the next update.
 */
export const update = job(
  'server',
  async (
    { options, set, reviewer, formats, writer }: Update,
    running,
  ): Promise<Revised & { added: number }> => {
    const { project } = options;
    const keeper = await keeperOf({ project, reviewer });
    const found = (await running.ask(status, { project, set }))[0]!;
    for (const { reason } of found.unread)
      running.warn(`Its questions are left as they are: ${reason}`);
    const own = (await keeper.logs.list()).reviews.filter(
      (review) => review.set === set && review.status !== 'rejected',
    );
    const usual = FORMATS.filter((format) => own.some(({ record }) => record.format === format));
    const { revised, replacements } = await revise(keeper, found);
    const subject = { kind: 'edits', replacements, added: found.added } as const;
    const request = { options, set, reviewer, subject, writer, formats: formats ?? usual };
    const { added } =
      replacements.length + found.added.length > 0
        ? await running.ask(generate, request)
        : { added: 0 };
    await remember(project, set, found.sightings, { afresh: true });
    return { ...revised, added };
  },
);
