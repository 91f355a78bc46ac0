// How soon the inspector has its first rows, and its whole summary, on a large file.
// Usage: npm run build && npx tsx bench/editor/inspector.ts [ROWS]
import { fork } from 'node:child_process';
import { createWriteStream } from 'node:fs';
import { stat } from 'node:fs/promises';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { connect } from '../../server/jobs/host/connection';
import { locateModel } from '../../server/models/hub/locate';
import { ask, type Notice, type Summary } from '../../server/protocol';
import { SMALL_MODEL } from '../../server/records/options';
import { silent } from '../../server/system/reporter';
import { sample } from '../data';
import { temporaryFolder } from '../python';

const ROWS = Number(process.argv[2] ?? 260_000);
const PAGE = 25;

/** SQuAD rows over and over, each made distinct. */
async function* lines(): AsyncGenerator<string> {
  const examples = await sample('squad/train.json', 3000);
  for (let row = 0; row < ROWS; row++) {
    const { passage, answer, answerStart, question } = examples[row % examples.length]!;
    yield `${JSON.stringify({ id: `${row}`, passage: `${passage} (${row})`, answer, answerStart, question })}\n`;
  }
}

async function measure(project: string, path: string): Promise<Record<string, number>> {
  const started = performance.now();
  const seconds = (since = started): number => Math.round(performance.now() - since) / 1000;
  const child = fork(join(__dirname, '../../dist/server.js'), { execArgv: [] });
  const server = connect(child);

  let hear: (summary: Summary) => void = () => undefined;
  const onNotice = (notice: Notice): void => {
    if (notice.kind === 'summary') hear(notice.summary);
  };
  const options = { project, model: SMALL_MODEL };
  const open = ask(
    server,
    'inspect',
    { inspection: 'bench', options, dataset: { path } },
    { onNotice },
  );
  const until = (reached: (summary: Summary) => boolean): Promise<unknown> =>
    Promise.race([
      open,
      new Promise((resolve) => {
        hear = (summary) => {
          if (reached(summary)) resolve(summary);
        };
      }),
    ]);
  const page = (start: number): Promise<unknown> =>
    ask(server, 'inspectedRows', { inspection: 'bench', group: 'all', start, count: PAGE });

  try {
    await until(({ counts }) => (counts.all ?? 0) >= Math.min(PAGE, ROWS));
    await page(0);
    const firstRows = seconds();
    await until(({ stage }) => stage !== 'reading');
    const allRead = seconds();
    const summarised = until(({ stage }) => stage === 'done');
    const turned = performance.now();
    await page(Math.max(ROWS - PAGE, 0));
    const lastPageWhileEncoding = seconds(turned);
    await summarised;
    return { firstRows, allRead, lastPageWhileEncoding, wholeSummary: seconds() };
  } finally {
    child.kill();
  }
}

async function main(): Promise<void> {
  const project = temporaryFolder();
  const path = join(project, 'rows.jsonl');
  await pipeline(lines(), createWriteStream(path));
  await locateModel(SMALL_MODEL, { weights: false, reporter: silent });
  const megabytes = Math.round((await stat(path)).size / 1e6);
  // The clock starts before the server is forked, as on the first use in an editor.
  console.log({ rows: ROWS, megabytes, seconds: await measure(project, path) });
}

void main();
