import { holderAmong, newFormAmong, type Sought, twinAmong } from './matching';
import { type SourceFile, spotsAt } from './spots';

/** Where a passage now lies in its file. Only prose has offsets, and only text has lines. */
export interface PassagePlace {
  /**
   * `changed`: the file has something much like it, which is `now`. `gone`: not even that.
   * `missing`: the file is not there.
   */
  state: 'same' | 'changed' | 'gone' | 'missing';
  now?: string;
  line?: number;
  start?: number;
  end?: number;
}

export async function locate(file: SourceFile, sought: Sought[]): Promise<PassagePlace[]> {
  const spots = await spotsAt(file);
  return sought.map((each): PassagePlace => {
    if (!spots) return { state: 'missing' };
    const same = twinAmong(spots, each) ?? holderAmong(spots, each);
    const spot = same ?? newFormAmong(spots, each);
    if (!spot) return { state: 'gone' };
    const { line, start, end } = spot.source ?? {};
    const range = { line, start, end };
    return same ? { state: 'same', ...range } : { state: 'changed', now: spot.text, ...range };
  });
}
