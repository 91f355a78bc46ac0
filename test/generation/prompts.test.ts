// The starter answers well only to the very words that its recipe taught it.
import { spawnSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { VERDICTS } from '../../server/starter/judge';
import * as prompts from '../../server/starter/prompts';
import { needsOutsideCi } from '../support/needs';

const TAUGHT = `
import json, prompts as p
print(json.dumps([
  *[p.draft(kind, "P", "T", "F") for kind in p.KINDS], p.draft("boolean", "P"),
  p.ask("A", "P", topic="T", focus="F"), p.options("Q", "A", "P"),
  p.judge("Q", "A", "P", "T"), p.judge_option("Q", "A", "D", "P"), p.NOTHING, *p.VERDICTS]))`;
const python = spawnSync('python3', ['-B', '-c', TAUGHT], {
  cwd: 'starter/recipe',
  encoding: 'utf8',
});

test("the prompts are the recipe's", needsOutsideCi('python3', !python.error), () => {
  const item = { question: 'Q', answer: 'A', passage: 'P', topic: 'T' };
  const ours = [
    ...prompts.KINDS.map((kind) => prompts.draftPrompt(kind, { ...item, focus: 'F' })),
    prompts.draftPrompt('yes-or-no', { passage: 'P' }),
    prompts.askPrompt('A', { ...item, focus: 'F' }),
    prompts.optionsPrompt(item),
    prompts.judgePrompt(item),
    prompts.judgeOptionPrompt(item, 'D'),
  ];
  expect([...ours.map(prompts.textOf), prompts.NOTHING, ...VERDICTS]).toEqual(
    JSON.parse(python.stdout),
  );
});
