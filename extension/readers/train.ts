import { basename } from 'node:path';
import * as vscode from 'vscode';
import type { ReaderKind, ReaderSummary } from '../../server/protocol';
import type { Context } from '../context/context';
import { withProgress } from '../context/progress';
import { withChoices } from '../datasets/choices';
import { counted, inform, isCancellation, plain } from '../workbench/notify';
import { projectFor } from '../workbench/places';
import { pick } from '../workbench/prompts';
import { agreeToReaders, datasetFor } from './prepare';
import { scoresText } from './scores';

const READERS: (vscode.QuickPickItem & { reader: ReaderKind })[] = [
  {
    reader: 'seq2seq',
    label: 'T5 reader',
    detail: 'Checks every format. It works untrained, and training fits it to your data.',
  },
  {
    reader: 'mlm',
    label: 'Masked-LM reader',
    detail: 'Faster, for extractive questions. It needs thousands of rows to learn from.',
  },
];

const CANCELLED =
  'Training was cancelled. Train the same reader on the same dataset to go on from its last checkpoint.';

export async function trainReader(context: Context, resource?: vscode.Uri): Promise<void> {
  const project = await projectFor(resource);
  const { fsPath: path } = await datasetFor(resource);
  const title = plain(`Train a Reader on ${basename(path)}`);
  const { reader, label } = await pick(READERS, { title });
  const options = await agreeToReaders(context, vscode.Uri.file(project), reader);
  const summary = await withChoices(context, path, (dataset) =>
    withProgress(context, { title: label, reading: path }, (listener) =>
      context.server.ask('trainReader', { options, dataset, reader }, listener),
    ).catch((error: unknown) => {
      if (isCancellation(error)) void inform(CANCELLED);
      throw error;
    }),
  );
  const text =
    `The ${label} learned ${counted(summary.rows, 'row')}. ${resultText(summary)}`.trim();
  context.log.info(text);
  void inform(text);
}

function resultText({ before, dev, contest, extractive }: ReaderSummary): string {
  const chosen = extractive === 'mlm' ? 'the masked LM' : 'the T5 reader';
  return [
    dev.length > 0 && `On dev rows it has ${scoresText(dev)}; untrained, ${scoresText(before)}.`,
    contest &&
      `The masked LM has F1 ${contest.mlmF1.toFixed(1)} against the T5 reader's ` +
        `${contest.seq2seqF1.toFixed(1)}, so ${chosen} checks extractive questions.`,
  ]
    .filter(Boolean)
    .join(' ');
}
