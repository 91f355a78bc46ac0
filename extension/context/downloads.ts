// Nothing is downloaded before the author has seen its size. Saying no ends the command.
import * as vscode from 'vscode';
import { DEFAULT_MODEL, type ModelOptions, SMALL_MODEL } from '../../server/protocol';
import { answered, plain, sizeText } from '../workbench/notify';
import { saveSetting } from '../workbench/settings';
import type { Context } from './context';

/**
 * Returns the options to go on with, which name the small model if the author took that. With
 * `readers`, it also asks for the starter's model, which drafts and checks the questions.
 */
export async function agreeToModel(
  context: Context,
  options: ModelOptions,
  { offerSmall = false, readers = false } = {},
): Promise<ModelOptions> {
  const needed = await context.server.ask('downloadNeeded', { options, weights: true });
  const others = offerSmall && needed?.model === DEFAULT_MODEL ? ['Use the Small Model'] : [];
  if (needed && (await confirmDownload(needed.model, needed.bytes, others)) !== 'Download') {
    await saveSetting('model', SMALL_MODEL, options.project);
    return agreeToModel(context, { ...options, model: SMALL_MODEL }, { readers });
  }
  if (readers) {
    for (const { model, bytes } of await context.server.ask('readerDownloads', { options })) {
      // Until a task is learned, the model that writes the questions also reads them.
      if (model !== needed?.model)
        await confirmDownload(`${model}, which drafts and checks questions`, bytes);
    }
  }
  return options;
}

/** For jobs that need no weights. An `alternative` model that is out of reach is done without. */
export async function agreeToTokenizers(
  { server }: Context,
  options: ModelOptions,
  alternative?: string,
): Promise<void> {
  const neededFor = (model?: string): Promise<{ model: string; bytes: number } | null> =>
    server.ask('downloadNeeded', { options: { ...options, model }, weights: false });
  const needed = [
    await neededFor(options.model),
    alternative === undefined ? null : await neededFor(alternative).catch(() => null),
  ].filter((download) => download !== null);
  if (needed.length === 0) return;
  const models = needed.map(({ model }) => model).join(' and ');
  await confirmDownload(
    `the tokenizer of ${models}`,
    needed.reduce((sum, { bytes }) => sum + bytes, 0),
  );
}

export function confirmDownload(
  what: string,
  bytes: number,
  others: string[] = [],
): Promise<string> {
  const question = plain(`Download ${what} (${sizeText(bytes)})?`);
  const detail =
    'It is fetched once, into the Hugging Face cache. It runs on this machine, and sends your text nowhere.';
  return answered(
    vscode.window.showInformationMessage(question, { modal: true, detail }, 'Download', ...others),
  );
}
