// The weights that a task left: all of a model's, or an adapter for the model that it began with.
import { existsSync } from 'node:fs';
import { realpath } from 'node:fs/promises';
import { isAbsolute, join } from 'node:path';
import { ADAPTER_WEIGHTS_FILE, openAdapter } from '../../models/adapter';
import { locateModel } from '../../models/hub/locate';
import type { Lineage } from '../../models/manifest';
import { readHeader } from '../../models/safetensors';
import { baseOf, tuned, type TunedWeights } from '../../models/tuning';
import { openWeights } from '../../models/weights';
import { InputError } from '../../system/errors';
import type { Reporter } from '../../system/reporter';

const PUT_BACK = 'Put that model back, or rebuild on another from the stored rows.';

export interface Based extends Pick<Lineage, 'base'> {
  /** The project's own copy of the base model, which an import brought. */
  baseCopy?: string;
}

/** `folder` is the task's model folder, and `learned` its name. */
export async function openLearned(
  model: Based & Pick<Lineage, 'tuning'> & { folder: string; learned: string },
  reporter: Reporter,
): Promise<TunedWeights> {
  const { folder, learned } = model;
  if (model.tuning === 'full') {
    const plain = await openWeights(folder, mending(learned));
    return { ...plain, plain };
  }
  const file = join(folder, ADAPTER_WEIGHTS_FILE);
  const { metadata } = await readHeader(file, mending(learned));
  if (metadata.base === undefined) {
    throw new InputError(`${file} has other weights than the task left. ${mending(learned)}`);
  }
  const base = await locateBase(model, reporter);
  const plain = await openWeights(base);
  const adapter = await openAdapter(plain.network, folder);
  if (metadata.base !== (await baseOf(plain, adapter))) {
    throw new InputError(
      `${base} no longer holds the model that learned "${learned}". ${PUT_BACK}`,
    );
  }
  return tuned(plain, adapter, await realpath(folder));
}

/** The folder of the model that the first task began with. A hub model may be downloaded. */
export async function locateBase({ base, baseCopy }: Based, reporter: Reporter): Promise<string> {
  if (baseCopy !== undefined) return baseCopy;
  const { name, revision } = base;
  if (isAbsolute(name) && !existsSync(name)) {
    throw new InputError(`The project began with the model in ${name}, which is gone. ${PUT_BACK}`);
  }
  return (await locateModel(name, { weights: true, revision, reporter })).folder;
}

export function mending(task: string): string {
  return `Restore them, or roll back "${task}", or rebuild the model from the stored rows.`;
}
