// When to ask a language model again, when to wait, and when to give up.
import { setTimeout as sleep } from 'node:timers/promises';
import type { Chat, ChatPrompt, ChatReply } from '../../records/writer';
import { ExpectedError } from '../../system/errors';
import type { Reporter } from '../../system/reporter';
import { FaultyReply } from './reply';

/** How often one request waits, and for how many seconds at most. Longer waits are announced. */
const WAITS = { most: 6, longest: 15 * 60, quiet: 30 };
/** A model that fails this many questions in a row would only go on failing, at the author's cost. */
const MOST_FAILURES = 8;

export class Dialogue {
  private failures = 0;
  private hasWaited = false;

  constructor(
    private readonly name: string,
    private readonly chat: Chat,
  ) {}

  /** What `read` makes of the reply. A faulty one is tried once more, and then gives its `failure`. */
  async ask<Result>(
    prompt: ChatPrompt,
    read: (text: string) => Result,
    reporter: Reporter,
  ): Promise<{ result: Result } | { failure: string }> {
    let cause: string | undefined;
    for (let tries = 0; tries < 2; tries++) {
      const reply = await this.replyTo(cause ? withHint(prompt, cause) : prompt, reporter);
      try {
        if (reply.kind === 'faulty') throw new FaultyReply(reply.cause);
        const result = read(reply.text);
        this.failures = 0;
        return { result };
      } catch (error) {
        if (!(error instanceof FaultyReply)) throw error;
        cause = error.message;
      }
    }
    if (++this.failures < MOST_FAILURES)
      return { failure: `Asked twice, the writer ${this.name} ${cause!}.` };
    throw this.end(`failed ${MOST_FAILURES} questions in a row, and last ${cause!}. Try another.`);
  }

  private async replyTo(
    prompt: ChatPrompt,
    reporter: Reporter,
  ): Promise<Extract<ChatReply, { kind: 'text' | 'faulty' }>> {
    for (let waits = 0; ; waits++) {
      const reply = await this.chat(prompt);
      if (reply.kind === 'unusable') throw this.end(reply.cause);
      if (reply.kind !== 'busy') return reply;
      const { cause, seconds = 2 ** waits } = reply;
      const wait = `${Math.ceil(seconds)} s`;
      if (seconds > WAITS.longest) throw this.end(`${cause}, for ${wait}. Try again then.`);
      if (waits === WAITS.most) throw this.end(`${cause}, after ${waits} waits. Try again later.`);
      if (!this.hasWaited || seconds > WAITS.quiet)
        reporter.warn(`The writer ${this.name} ${cause}. Waiting ${wait}.`);
      this.hasWaited = true;
      await sleep(seconds * 1000);
    }
  }

  private end(cause: string): Error {
    return new ExpectedError(`The writer ${this.name} ${cause}`);
  }
}

/** A cause may quote the passage, so it goes with that, and not into the rules. */
function withHint(prompt: ChatPrompt, cause: string): ChatPrompt {
  const last = `${prompt.turns.at(-1)!}\nOn your first try, you ${cause}. Mend that.`;
  return { ...prompt, turns: prompt.turns.with(-1, last) };
}
