import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { FORMATS } from '../../server/records/example';
import { atLeast, atMost } from '../checks';
import { buildsIn, COUNT, entriesOn, type Entry, linesOf } from './runs';

/** `7 keep`, `8 reject wrong`, or `9 edit same 3 7` for one that asks what 3 and 7 ask. */
const LABEL = /^(\d+) (keep|edit|reject)( wrong)?(?: same ([\d ]+))?$/;

interface Labelled extends Entry {
  isKept: boolean;
  isWrong: boolean;
}

/** A question that was asked for and not delivered counts as rejected. */
export function score(documents: string, work: string): void {
  const names = readdirSync(documents);
  const all = names.flatMap((name) => labelledOn(name, work));
  for (const build of buildsIn(work)) {
    console.log(build);
    const own = all.filter((entry) => entry.build === build);
    const kept = own.filter(({ isKept }) => isKept);
    const asked = names.length * COUNT;
    atLeast(65, `% kept, ${kept.length} of ${asked}`, (100 * kept.length) / asked);
    for (const format of FORMATS) {
      const share = asked / FORMATS.length;
      const count = kept.filter(({ question }) => question.format === format).length;
      // A format that made up for another has more than its share.
      const total = Math.max(
        share,
        own.filter(({ question }) => question.format === format).length,
      );
      atLeast(50, `% of ${format} kept, ${count} of ${total}`, (100 * count) / total);
    }
    const wrong = own.filter(({ isWrong }) => isWrong).length;
    atMost(8, `% with a wrong answer, ${wrong} of ${own.length}`, (100 * wrong) / own.length);
  }
}

export function labelledOn(name: string, work: string): Labelled[] {
  const path = join(work, 'labels', `${name}.txt`);
  const labels = new Map(
    linesOf(path).map((line) => {
      const [, number, verdict, wrong, same = ''] = LABEL.exec(line.trim()) ?? [];
      if (!number) throw new Error(`${path} has a line that is no label: ${line}`);
      return [Number(number), { verdict, isWrong: !!wrong, same: same.split(' ').map(Number) }];
    }),
  );
  const entries = entriesOn(name, work);
  const lists = (a: Entry, b: Entry): boolean => !!labels.get(a.number)?.same.includes(b.number);
  return entries.map((entry) => {
    const label = labels.get(entry.number);
    if (!label) throw new Error(`${path} has no label for question ${entry.number}.`);
    const repeats = entries
      .filter(({ build, place }) => build === entry.build && place < entry.place)
      .some((earlier) => lists(entry, earlier) || lists(earlier, entry));
    return { ...entry, isKept: label.verdict === 'keep' && !repeats, isWrong: label.isWrong };
  });
}
