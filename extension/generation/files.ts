import { basename } from 'node:path';
import * as vscode from 'vscode';
import type { Contents, Dataset, Subject } from '../../server/protocol';
import type { Context } from '../context/context';
import { withProgress } from '../context/progress';
import { withChoices } from '../datasets/choices';
import { counted, durationText, plain } from '../workbench/notify';
import { activeResource, browseFor, projectFor, requireSaved } from '../workbench/places';
import { askForNumber, pick } from '../workbench/prompts';
import { questionsWanted } from '../workbench/settings';
import { activeSet } from './active-set';
import { chooseFormats, formatName } from './formats';
import { generateIn } from './generate';
import { secondsFor } from './pace';
import { chooseSet } from './sets';
import { stream } from './stream';
import { chooseWriter } from './writers/choose';
import { chosenWriter } from './writers/chosen';

type Offer = Extract<Subject, { kind: 'documents' | 'dataset' }> & { count: number };

export async function generateFile(context: Context, resource = activeResource()): Promise<void> {
  const document = vscode.window.activeTextEditor?.document;
  if (!resource && document?.isUntitled) {
    return generateIn(context, document, new vscode.Range(0, 0, document.lineCount, 0), true);
  }
  await generateFrom(context, resource ?? (await browseFor('file', 'Generate from a file')));
}

export async function generateFolder(context: Context, resource?: vscode.Uri): Promise<void> {
  await generateFrom(context, resource ?? (await browseFor('folder', 'Generate from a folder')));
}

async function generateFrom(context: Context, resource: vscode.Uri): Promise<void> {
  const project = await projectFor(resource);
  await requireSaved(resource);
  const name = basename(resource.fsPath);
  const [dataset, contents] = await withChoices(context, resource.fsPath, (place) =>
    withProgress(context, { title: `Reading ${name}` }, async (listener) => {
      return [place, await context.server.ask('survey', place, listener)] as const;
    }),
  );
  const subject = await pickOffer(context, project, dataset, contents);
  const place = { project, set: activeSet(context, project) };
  await stream(context, place, subject, {
    title: `Generating from ${name}`,
    from: dataset.path,
  });
}

/** Enter takes the first offer. The other items change something, and come back here. */
async function pickOffer(
  context: Context,
  project: string,
  dataset: Dataset,
  contents: Contents,
): Promise<Offer> {
  const title = plain(`Generate from ${basename(dataset.path)}`);
  const timeOf = (offer: Offer): string | undefined => {
    const seconds = secondsFor(context, project, offer.count);
    return seconds ? `About ${durationText(seconds)}, at the pace of the last run` : undefined;
  };
  let count: number | undefined;
  for (;;) {
    const offers = offersFor(project, dataset, contents, count);
    const askForCount = async (): Promise<void> => {
      const value = offers[0]!.offer.count;
      count = await askForNumber({ title, prompt: 'How many questions?', value });
    };
    const items: (vscode.QuickPickItem & { offer?: Offer; change?: () => Promise<void> })[] = [
      ...offers.map(({ offer, description }) => ({
        label: `$(play) Generate ${counted(offer.count, 'question')}`,
        description,
        detail: timeOf(offer),
        offer,
      })),
      { label: 'change', kind: vscode.QuickPickItemKind.Separator },
      { label: '$(symbol-numeric) Number…', change: askForCount },
      {
        label: '$(checklist) Formats…',
        description: questionsWanted(project).formats.map(formatName).join(', '),
        change: () => chooseFormats(project),
      },
      {
        label: '$(library) Set…',
        description: plain(activeSet(context, project)),
        change: () => chooseSet(context, project),
      },
      {
        label: '$(edit) Writer…',
        description: plain(chosenWriter()?.model ?? 'the local model'),
        change: () => chooseWriter(context),
      },
    ];
    const { offer, change } = await pick(items, { title, placeHolder: 'Press Enter to start' });
    if (offer) return offer;
    await change?.();
  }
}

function offersFor(
  project: string,
  dataset: Dataset,
  { documents, datasets }: Contents,
  count?: number,
): { offer: Offer; description: string }[] {
  const inFiles = (files: number, noun: string): string =>
    files > 1 ? ` in ${counted(files, noun)}` : '';
  const offers: ReturnType<typeof offersFor> = [];
  if (documents.passages > 0) {
    const wanted = questionsWanted(project);
    const scaled = Math.max(wanted.count, Math.round(documents.words / wanted.wordsPerQuestion));
    const size = `${counted(documents.passages, 'passage')}, ${counted(documents.words, 'word')}`;
    offers.push({
      offer: { kind: 'documents', ...dataset, count: count ?? scaled },
      description: `on ${size}${inFiles(documents.files, 'document')}`,
    });
  }
  const onRows = (blank: boolean, rows: number, which: string): void =>
    void offers.push({
      offer: { kind: 'dataset', dataset, blank, count: Math.min(rows, count ?? rows) },
      description: `for ${counted(rows, 'row')}${inFiles(datasets.files, 'dataset')}, ${which}`,
    });
  if (datasets.blank > 0) onRows(true, datasets.blank, 'with no question');
  if (datasets.rows > datasets.blank) onRows(false, datasets.rows, 'with a question or not');
  return offers;
}
