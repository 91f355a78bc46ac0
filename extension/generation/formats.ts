import * as vscode from 'vscode';
import { type Format, FORMATS } from '../../server/protocol';
import { answered, Refusal } from '../notify';
import { questionsWanted, saveSetting } from '../settings';

export const FORMAT_WORDS: Record<Format, { label: string; description: string }> = {
  extractive: { label: 'Extractive', description: 'The answer is a span of the passage' },
  abstractive: { label: 'Abstractive', description: 'The answer is free text' },
  multichoice: { label: 'Multiple choice', description: 'The answer comes with wrong options' },
  boolean: { label: 'Yes/no', description: 'The answer is yes or no' },
};

export function formatName(format: Format): string {
  return FORMAT_WORDS[format].label.toLowerCase();
}

export async function chooseFormats(project: string): Promise<void> {
  const { formats } = questionsWanted(project);
  const items = FORMATS.map((format) => ({
    ...FORMAT_WORDS[format],
    format,
    picked: formats.includes(format),
  }));
  const chosen = await answered(
    vscode.window.showQuickPick(items, {
      title: 'Question Formats',
      placeHolder: 'Which formats? Several take turns.',
      canPickMany: true,
    }),
  );
  if (chosen.length === 0) throw new Refusal('Choose at least one format. Nothing was changed.');
  const picked = FORMATS.filter((format) => chosen.some((item) => item.format === format));
  await saveSetting('formats', picked, project);
}
