import { rm } from 'node:fs/promises';
import type { ExportOptions } from '../../learning/transfer/export';
import { draftOf } from '../../models/manifest';
import * as current from '../../project/model/current-model';
import type { ModelOptions } from '../../records/options';
import type { Displacing } from '../../records/training-requests';
import { silent } from '../../system/reporter';
import { type InProject, job, type OnModel, type Running } from '../job';

export interface DeviceInUse {
  device: string;
  /** Why `auto` took the CPU. */
  reason?: string;
}

/** The device that these options lead to. It loads the runtime, and no model. */
export const device = job('worker', async (options: ModelOptions): Promise<DeviceInUse> => {
  const { openBackend } = await import('../../backends/devices');
  let reason: string | undefined;
  const { device } = await openBackend(options, { ...silent, note: (text) => (reason = text) });
  return { device, reason };
});

/** Asked before every job that opens a model, so that the author can refuse a download. */
export const downloadNeeded = job(
  'server',
  async ({ options, weights }: OnModel & { weights: boolean }) =>
    (await current.downloadNeeded(options, { weights })) ?? null,
);

export const exportModel = job(
  { in: 'worker', tidy: ({ folder }) => rm(draftOf(folder), { recursive: true, force: true }) },
  async ({ options, folder }: { options: ExportOptions; folder: string }, running: Running) =>
    (await import('../../learning/transfer/export')).exportModel(options, folder, running),
);

export const importModel = job(
  'worker',
  async ({ project, folder, givingUp }: InProject & Displacing & { folder: string }, running) => {
    const { importModel } = await import('../../learning/transfer/continuation');
    return importModel(project, folder, running, { givingUp });
  },
);
