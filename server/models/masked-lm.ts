import { join } from 'node:path';
import type { Weights } from '../backends/backend';
import { WordPiece } from '../encoding/word-piece';
import { InputError } from '../system/errors';
import { Bert } from './bert';
import { BERT_REMEDY, readBertConfig } from './bert-config';
import { checkedWeights, CONFIG_FILE, requireRoomFor, tensorsIn } from './weights';

export interface MaskedLm {
  folder: string;
  network: Bert;
  weights: Weights;
  tokenizer: WordPiece;
}

/** Opens a BERT or DistilBERT folder in the Hugging Face layout. */
export async function openMaskedLm(folder: string): Promise<MaskedLm> {
  const config = await readBertConfig(join(folder, CONFIG_FILE));
  // Checkpoints that came from TensorFlow still call a norm's weights gamma and beta.
  const tensors = new Map(
    [...(await tensorsIn(folder))].map(([name, tensor]) => [
      name.replace(/\.gamma$/, '.weight').replace(/\.beta$/, '.bias'),
      tensor,
    ]),
  );
  if (!tensors.has(`${config.parts.transform}.weight`)) {
    throw new InputError(
      `The model in ${folder} has no masked-LM head, so it cannot spell an answer. ${BERT_REMEDY}`,
    );
  }
  const tokenizer = await WordPiece.load(folder);
  requireRoomFor(tokenizer.size, config.vocabulary, folder);
  const network = new Bert(config, tokenizer);
  return { folder, network, weights: checkedWeights(tensors, network.shapes, folder), tokenizer };
}
