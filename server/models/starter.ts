// The adapters that ship with the product. starter/README.md is their card.
import { createHash } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import { basename, join, resolve } from 'node:path';
import * as z from 'zod';
import { DEFAULT_MODEL, SMALL_MODEL } from '../records/options';
import { ExpectedError, messageOf } from '../system/errors';
import { parseJson } from '../system/json-file';
import { ADAPTER_CONFIG_FILE, ADAPTER_WEIGHTS_FILE, openAdapter } from './adapter';
import { configText } from './hub/locate';
import { tuned, type TunedWeights } from './tuning';
import { CONFIG_FILE, type IdentifiedWeights } from './weights';

/** The way from a bundle to starter/, which scripts/bundles.ts writes into it. */
declare const PATH_TO_STARTER: string | undefined;

/**
 * The hub models that have a starter. flan-t5-large is a 3 GB download, and tuned as a judge it
 * ranked 647 drafts no better than flan-t5-base (an AUC of 0.62 for both).
 */
export const STARTER_MODELS = [DEFAULT_MODEL, SMALL_MODEL];

/** flan-t5-small's. Whoever chose a model no wider has no room or time for the base starter. */
const SMALL_WIDTH = 512;

const hashes = new Map<string, string>();

/** The one of `STARTER_MODELS` whose starter a hub model or a folder borrows. */
export async function starterModelLike(model: string): Promise<string> {
  if (STARTER_MODELS.includes(model)) return model;
  const { d_model: width } = parseJson(
    await configText(model),
    z.object({ d_model: z.number() }),
    `The ${CONFIG_FILE} of ${model}`,
    'Choose a T5 or FLAN-T5 model.',
  );
  return width <= SMALL_WIDTH ? SMALL_MODEL : DEFAULT_MODEL;
}

/** Names the starter that this release has for one of `STARTER_MODELS`. */
export async function starterHash(model: string): Promise<string> {
  const folder = folderOf(model);
  const hash = hashes.get(folder) ?? (await hashOf(folder));
  hashes.set(folder, hash);
  return hash;
}

/** `plain` is the hub's own copy of `model`. */
export async function withStarter(plain: IdentifiedWeights, model: string): Promise<TunedWeights> {
  const identity = `${plain.identity} with starter ${await starterHash(model)}`;
  return tuned(plain, await openAdapter(plain.network, folderOf(model)), identity);
}

function folderOf(model: string): string {
  const path = typeof PATH_TO_STARTER === 'string' ? PATH_TO_STARTER : '../../starter';
  return resolve(__dirname, path, basename(model));
}

async function hashOf(folder: string): Promise<string> {
  const hash = createHash('sha256');
  try {
    // Git may change the config's line ends.
    hash.update((await readFile(join(folder, ADAPTER_CONFIG_FILE), 'utf8')).replaceAll('\r', ''));
    hash.update(await readFile(join(folder, ADAPTER_WEIGHTS_FILE)));
  } catch (error) {
    throw new ExpectedError(
      `Cannot read the starter in ${folder} (${messageOf(error)}). Install Unified QG again.`,
    );
  }
  return hash.digest('hex').slice(0, 16);
}
