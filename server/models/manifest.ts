import { existsSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod';
import { Encoding } from '../records/encoding';
import { PRESETS, TUNINGS } from '../records/options';
import { readVersioned } from '../system/json-file';

export const MANIFEST_FILE = 'unified-qg.json';
const VERSION = 1;

/** Where a trained model began, and the input that it learned to read. */
export const Lineage = z.object({
  /** A hub name with its commit, or a folder. */
  base: z.object({ name: z.string(), revision: z.string().optional() }),
  /** The hash of the starter that its training went on from. Absent: it had none. */
  starter: z.string().optional(),
  preset: z.enum(PRESETS),
  /** Format 1 knew no adapters. */
  tuning: z.enum(TUNINGS).default('full'),
  encoding: Encoding,
});
export type Lineage = z.infer<typeof Lineage>;

export function lineageOf({ base, starter, preset, tuning, encoding }: Lineage): Lineage {
  return { base, starter, preset, tuning, encoding };
}

/** Whether training keeps up the starter's drafting, so that the trained model can take it over. */
export function draftsItself({ starter, tuning }: Lineage): boolean {
  return starter !== undefined && tuning === 'adapter';
}

export interface ExportedModel {
  folder: string;
  base: string;
  tasks: string[];
}

export interface ImportedModel {
  base: string;
  /** The tasks that the project did not have. */
  tasks: string[];
}

export function manifestText(model: Lineage): string {
  return `${JSON.stringify({ version: VERSION, ...lineageOf(model) }, null, 2)}\n`;
}

/** The lineage of an exported model. Other models have none. */
export async function readManifest(folder: string): Promise<Lineage | undefined> {
  const path = join(folder, MANIFEST_FILE);
  if (!existsSync(path)) return undefined;
  return readVersioned(path, VERSION, Lineage, 'Export the model again.');
}

/** Where an export is written until it is whole. */
export function draftOf(folder: string): string {
  return `${folder}.uqg-draft`;
}
