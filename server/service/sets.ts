import { resolve } from 'node:path';
import { changeSet, readSets } from '../project/reviews/sets';
import { emptySet, summaryOf } from '../project/reviews/sets-state';
import { deleteSet, renameSet } from '../project/upkeep/housekeeping';
import { DeleteSet, ListSets, RenameSet, SaveSet, SourcesOfSet } from '../protocol';
import type { Parent } from './parent';
import { openProject } from './projects';
import { isAtHand } from './sources';

const naturally = new Intl.Collator('en', { numeric: true });

export function serveSets(editor: Parent): void {
  editor.answer(ListSets, async ({ project }) => {
    const sets = await readSets(project);
    const { reviews } = await openProject(project).reviews.list();
    const names = new Set([...sets.keys(), ...reviews.map(({ set }) => set)]);
    return [...names]
      .sort(naturally.compare)
      .map((name) => summaryOf(sets.get(name) ?? emptySet(name), reviews));
  });

  editor.answer(SaveSet, async ({ project, set, targets, replaced }) => {
    await changeSet(project, set, { targets, replaced });
    return null;
  });
  editor.answer(RenameSet, async ({ project, reviewer, set, name }) => {
    await renameSet(await openProject(project).keptBy(reviewer), set, name);
    return null;
  });
  editor.answer(DeleteSet, async ({ project, reviewer, set }) =>
    deleteSet(await openProject(project).keptBy(reviewer), set),
  );

  editor.answer(SourcesOfSet, async ({ project, set }, job) => {
    const { folders = [] } = (await readSets(project)).get(set) ?? {};
    const { reviews } = await openProject(project).reviews.list();
    const files = reviews.flatMap((review) =>
      review.set === set ? (review.record.source?.file ?? []) : [],
    );
    const paths = [...new Set([...folders, ...files])];
    const here = await Promise.all(paths.map((path) => isAtHand(project, path)));
    const gone = paths.filter((_, at) => !here[at]);
    if (gone.length > 0) {
      job.warn(
        `These sources were moved or deleted, or link out of the project: ${gone.join(', ')}. ` +
          'Run Locate Source for one that has moved.',
      );
    }
    return paths.filter((path) => !gone.includes(path)).map((path) => resolve(project, path));
  });
}
