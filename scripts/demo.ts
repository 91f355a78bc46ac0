// The main job from the command line, on the small model and in a scratch project.
import { spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { SMALL_MODEL } from '../server/records/options';

const FORMATS = 'extractive,abstractive,multichoice,boolean';
const STEPS: [title: string, command: string][] = [
  [
    'Generate questions from a passage',
    `generate examples/canal.md --format ${FORMATS} --count 8 --model ${SMALL_MODEL}`,
  ],
  [
    'Train a first task',
    `train examples/facts.jsonl --name facts --replay-size 5 --model ${SMALL_MODEL}`,
  ],
  [
    'Train a second, without forgetting the first',
    'train examples/yes-no.jsonl --name yes-no --replay-size 5',
  ],
  ['Show the replay set', 'replay'],
];

const project = mkdtempSync(join(tmpdir(), 'uqg-demo-'));
process.on('exit', () => rmSync(project, { recursive: true, force: true }));

for (const [title, command] of STEPS) {
  console.log(`\n== ${title}\n$ uqg ${command}\n`);
  const parameters = ['dist/cli.js', ...command.split(' '), '--project', project];
  const { status } = spawnSync(process.execPath, parameters, {
    cwd: join(__dirname, '..'),
    stdio: 'inherit',
  });
  if (status !== 0) process.exit(status ?? 1);
}
