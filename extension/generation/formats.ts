import { type Format, FORMATS } from '../../server/protocol';
import { FORMAT_NAMES } from '../../webview/formats';
import { Refusal } from '../workbench/notify';
import { pickMany } from '../workbench/prompts';
import { questionsWanted, saveSetting } from '../workbench/settings';

const DESCRIPTIONS: Record<Format, string> = {
  extractive: 'The answer is a span of the passage',
  abstractive: 'The answer is free text',
  multichoice: 'The answer comes with wrong options',
  boolean: 'The answer is yes or no',
};

export function formatName(format: Format): string {
  return FORMAT_NAMES[format].toLowerCase();
}

export async function chooseFormats(project: string): Promise<void> {
  const { formats } = questionsWanted(project);
  const items = FORMATS.map((format) => ({
    label: FORMAT_NAMES[format],
    description: DESCRIPTIONS[format],
    format,
    picked: formats.includes(format),
  }));
  const chosen = await pickMany(items, {
    title: 'Question Formats',
    placeHolder: 'Which formats? Several take turns.',
  });
  if (chosen.length === 0) throw new Refusal('Choose at least one format. Nothing was changed.');
  const picked = FORMATS.filter((format) => chosen.some((item) => item.format === format));
  await saveSetting('formats', picked, project);
}
