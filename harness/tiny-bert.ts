import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { sizeOf } from '../server/backends/ops';
import { bertShapes, readBertConfig } from '../server/models/bert-config';
import { safetensorsBytes } from '../server/models/safetensors';
import { Random } from '../server/system/random';

export const TINY_IDS = { start: 2, separator: 3, mask: 4 };

const LETTERS = Array.from('abcdefghijklmnopqrstuvwxyz0123456789');
const WORDS = `the who what where when is was in of lives keeps ann bob cy dee rome oslo lima cairo
  yes no canal opened`.split(/\s+/);
const PIECES = [
  ...['[PAD]', '[UNK]', '[CLS]', '[SEP]', '[MASK]'],
  ...WORDS,
  ...LETTERS,
  ...LETTERS.map((letter) => `##${letter}`),
  ...Array.from('.,?[]-。北京是首都'),
];

const CONFIGS = {
  bert: { hidden_size: 24, num_attention_heads: 2, intermediate_size: 40, num_hidden_layers: 2 },
  distilbert: { dim: 24, n_heads: 3, hidden_dim: 40, n_layers: 2 },
};

/** Writes a masked LM's folder with seeded random weights, the same on every machine. */
export async function writeTinyBert(
  folder: string,
  kind: keyof typeof CONFIGS = 'bert',
  { rename = (name: string): string => name, config = {} } = {},
): Promise<string> {
  const common = { model_type: kind, vocab_size: 128, max_position_embeddings: 160 };
  await writeFile(join(folder, 'vocab.txt'), `${PIECES.join('\n')}\n`);
  await writeFile(
    join(folder, 'config.json'),
    JSON.stringify({ ...common, ...CONFIGS[kind], ...config }),
  );
  const named = bertShapes(await readBertConfig(join(folder, 'config.json')));
  const shapes = new Map([...named].map(([name, shape]) => [rename(name), shape]));

  const random = new Random(7);
  const read = (name: string): Promise<Float32Array> => {
    const shape = shapes.get(name)!;
    const centre = Number(shape.length === 1 && /(weight|gamma)$/.test(name));
    const spread = shape.length === 1 ? 0.5 : 3 / Math.sqrt(shape[1]!);
    const values = new Float32Array(sizeOf(shape));
    return Promise.resolve(values.map(() => centre + spread * (random.fraction() - 0.5)));
  };
  await writeFile(join(folder, 'model.safetensors'), safetensorsBytes(shapes, { read }));
  return folder;
}
