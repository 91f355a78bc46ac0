import * as vscode from 'vscode';
import type { Context } from '../context/context';
import { placeOf, type SetPlace } from './active-set';
import { JSON_LINES, QuestionCompletion } from './completion';
import { generateFile, generateFolder } from './files';
import { chooseFormats } from './formats';
import { generate, generateParagraph } from './generate';
import { offerParagraphs } from './lenses';
import { chooseSet, deleteSet, renameSet, setTargets, topUp } from './sets';
import { updateSet } from './update';
import { chooseWriter } from './writers/choose';
import { showWriter } from './writers/status-bar';

const SET_COMMANDS: Record<string, (context: Context, place: SetPlace) => Promise<void>> = {
  chooseSet: (context, { project }) => chooseSet(context, project),
  chooseFormats: (_context, { project }) => chooseFormats(project),
  setTargets,
  topUp,
  updateSet,
  renameSet,
  deleteSet,
};

export function activateGeneration(context: Context): void {
  context.commands({ generate, generateFile, generateFolder, chooseWriter });
  context.own(showWriter());
  context.command('generateParagraph', (resource?: vscode.Uri, range?: vscode.Range) =>
    generateParagraph(context, resource, range),
  );
  for (const [name, run] of Object.entries(SET_COMMANDS)) {
    context.command(name, async (given?: Partial<SetPlace>) =>
      run(context, await placeOf(context, given)),
    );
  }
  offerParagraphs(context);
  context.own(
    vscode.languages.registerInlineCompletionItemProvider(
      JSON_LINES,
      new QuestionCompletion(context),
    ),
  );
}
