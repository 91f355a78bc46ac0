import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import * as z from 'zod';
import { InputError, messageOf } from '../system/errors';

const TokenizerFile = z.looseObject({
  added_tokens: z.array(z.looseObject({ id: z.int(), content: z.string(), special: z.boolean() })),
  model: z.looseObject({ unk_id: z.int(), vocab: z.array(z.tuple([z.string(), z.number()])) }),
});
const SettingsFile = z.object({ clean_up_tokenization_spaces: z.boolean().nullish() });

export interface Vocabulary {
  /** The content of tokenizer.json. */
  definition: z.infer<typeof TokenizerFile>;
  endId: number;
  /** Whether decoding closes the gap before punctuation, as some older models ask. */
  tidySpaces: boolean;
}

/** Reads and checks the tokenizer files of a T5 model's folder. */
export async function readVocabulary(folder: string): Promise<Vocabulary> {
  const path = join(folder, 'tokenizer.json');
  if (!existsSync(path)) throw missingTokenizer(folder, existsSync(join(folder, 'spiece.model')));
  const definition = await readChecked(path, TokenizerFile);
  const end = definition.added_tokens.find(({ content }) => content === '</s>');
  if (!end) throw new InputError(`${path} has no end token </s>. Choose a T5 or FLAN-T5 model.`);

  const settingsPath = join(folder, 'tokenizer_config.json');
  const settings = existsSync(settingsPath) ? await readChecked(settingsPath, SettingsFile) : {};
  return { definition, endId: end.id, tidySpaces: settings.clean_up_tokenization_spaces ?? false };
}

export function missingTokenizer(model: string, hasSentencePiece: boolean): InputError {
  return new InputError(
    hasSentencePiece
      ? `${model} has spiece.model but no tokenizer.json. Load it once with Python transformers ` +
          'and save it to a folder, which writes one: ' +
          'AutoTokenizer.from_pretrained(MODEL).save_pretrained(FOLDER).'
      : `${model} has no tokenizer.json. Put the model in a folder with its base model's copy.`,
  );
}

async function readChecked<T>(path: string, shape: z.ZodType<T>): Promise<T> {
  let content: unknown;
  try {
    content = JSON.parse(await readFile(path, 'utf8'));
  } catch (error) {
    throw new InputError(`Cannot read ${path}: ${messageOf(error)}. Replace it with a whole copy.`);
  }
  const result = shape.safeParse(content);
  if (result.success) return result.data;
  const { path: place, message } = result.error.issues[0]!;
  throw new InputError(
    `${path} is not a T5 tokenizer's file (at "${place.join('.')}": ${message}). ` +
      'Choose a T5 or FLAN-T5 model.',
  );
}
