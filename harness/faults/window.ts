import { fork } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { connect } from '../../server/jobs/host/connection';
import type { Review } from '../../server/project/reviews/state';
import { ask } from '../../server/protocol';
import type { Random } from '../../server/system/random';

const STATUSES = ['accepted', 'rejected', 'pending'] as const;
/** In milliseconds. */
const LONGEST_SITTING = 1500;

const stateOf = (status: string, question?: string): string => `${status}: ${question ?? ''}`;

/** An author who reviews as fast as the server allows, and remembers what it called saved. */
export class Window {
  acknowledged = 0;
  /** By question: the last state that was acknowledged, and any that were sent since. */
  private readonly expected = new Map<string, string[]>();
  private readonly sets = new Set<string>();

  constructor(
    private readonly built: string,
    private readonly project: string,
    private readonly random: Random,
  ) {}

  /** Starts a server, which must open the project, and works until that is killed. */
  async workUntilKilled(): Promise<void> {
    const { project, random } = this;
    const child = fork(join(this.built, 'server.js'), { execArgv: [] });
    const server = connect(child);
    const ended = once(child, 'exit').then(() => server.dispose());
    try {
      await ask(server, 'overview', { project });
      setTimeout(() => child.kill('SIGKILL'), random.below(LONGEST_SITTING));
      for (; !child.killed; this.acknowledged++) {
        const words = { question: `Why ${random.below(1e9)}?`, answer: 'A', distractors: [] };
        const ids = [...this.expected.keys()];
        const kind = ids.length === 0 ? 0 : random.below(20);
        if (kind === 0) {
          const written = { ...words, format: 'abstractive', passage: 'P', set: 'set' } as const;
          const { record } = await ask(server, 'writeByHand', { project, ...written });
          this.expected.set(record.id, [stateOf('accepted', words.question)]);
        } else if (kind === 1 && this.sets.size < 50) {
          await ask(server, 'saveSet', { project, set: words.question });
          this.sets.add(words.question);
        } else {
          const [id, status] = [ids[random.below(ids.length)]!, STATUSES[random.below(3)]!];
          this.expected.get(id)!.push(stateOf(status, words.question));
          await ask(server, 'decide', { project, id, status, edit: words });
          this.expected.set(id, [stateOf(status, words.question)]);
        }
      }
    } catch (error) {
      if (!child.killed) throw error;
    } finally {
      child.kill('SIGKILL');
      await ended;
    }
  }

  /** What was acknowledged, and is not in the project. */
  lostFrom(reviews: readonly Review[], sets: ReadonlyMap<string, unknown>): string[] {
    const found = new Map(
      reviews.map(({ status, record }) => [record.id, stateOf(status, record.question)]),
    );
    return [
      ...[...this.expected].flatMap(([id, states]) =>
        states.includes(found.get(id)!) ? [] : `${id} is not "${states[0]!}"`,
      ),
      ...[...this.sets].flatMap((name) => (sets.has(name) ? [] : `The set "${name}" is gone`)),
    ];
  }
}
