import { join } from 'node:path';
import { isReallyWithin } from '../project/links';
import { changeSet, readSets } from '../project/sets';
import { emptySet, summaryOf } from '../project/sets-state';
import { ListSets, SaveSet, SourcesOfSet } from '../protocol';
import type { Parent } from './parent';
import { openProject } from './projects';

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

  editor.answer(SaveSet, async ({ project, set, targets }) => {
    await changeSet(project, set, { targets });
    return null;
  });

  editor.answer(SourcesOfSet, async ({ project, set }, job) => {
    const { folders = [] } = (await readSets(project)).get(set) ?? {};
    const { reviews } = await openProject(project).reviews.list();
    const files = reviews.flatMap((review) =>
      review.set === set ? (review.record.source?.file ?? []) : [],
    );
    const paths = [...new Set([...folders, ...files])];
    const here = await Promise.all(
      paths.map((path) => isReallyWithin(project, join(project, path))),
    );
    const gone = paths.filter((_, at) => !here[at]);
    if (gone.length > 0) {
      job.warn(
        `These sources were moved or deleted, or link out of the project: ${gone.join(', ')}.`,
      );
    }
    return paths.filter((path) => !gone.includes(path)).map((path) => join(project, path));
  });
}
