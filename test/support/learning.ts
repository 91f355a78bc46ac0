import { createHash } from 'node:crypto';
import { cpSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { join, sep } from 'node:path';
import { taskAbout } from '../../harness/tasks';
import { learnTask, resumeTask } from '../../server/learning/run/learn-task';
import { openTasks } from '../../server/project/tasks/learned';
import type { TrainEvent } from '../../server/records/run-events';
import type { TrainRequest } from '../../server/records/training-requests';
import { silent } from '../../server/system/reporter';
import { scratch } from './scratch';

const MACHINE = { device: 'cpu', threads: 1, checkpointSeconds: 0 } as const;
const QUICK = { epochs: 2, batchSize: 4, learningRate: 0.01, replaySize: 4, beams: 1 };

type OnEvent = (event: TrainEvent) => void;

/** Learns a small task about `name`, with a checkpoint after every step. */
export function learn(
  project: string,
  name: string,
  request: Partial<TrainRequest> = {},
  onEvent: OnEvent = () => undefined,
  reporter = silent,
) {
  const whole = { ...MACHINE, ...QUICK, project, name, data: taskAbout(name), ...request };
  return learnTask(whole, reporter, onEvent);
}

export function resume(project: string, onEvent: OnEvent = () => undefined, reporter = silent) {
  return resumeTask({ ...MACHINE, project }, reporter, onEvent);
}

/** Ends a run as a step is reported, which is before that step's checkpoint. */
export const stopAt =
  (step: number): OnEvent =>
  (event) => {
    if (event.event === 'step' && event.step === step) throw new Error('stopped');
  };

export async function weightsFile(project: string) {
  return (await openTasks(project)).at(-1)!.folder.weightsFile;
}

/** A hash of the latest weights, without their file's header. */
export async function weightsOf(project: string) {
  const bytes = readFileSync(await weightsFile(project));
  return createHash('sha256')
    .update(bytes.subarray(8 + bytes.readUInt32LE()))
    .digest('hex');
}

/** Every file under a folder, but for the run log, with its content. */
export function contentsOf(folder: string) {
  const files = readdirSync(folder, { recursive: true, encoding: 'utf8' }).filter(
    (file) => statSync(join(folder, file)).isFile() && !file.endsWith('run.jsonl'),
  );
  return Object.fromEntries(
    files.map((file) => [file.replaceAll(sep, '/'), readFileSync(join(folder, file), 'base64')]),
  );
}

/** The ids of the reviewed questions that the tasks took. */
export async function learnedIds(project: string) {
  const provenances = (await openTasks(project)).map(({ folder }) => folder.readProvenance());
  return new Set((await Promise.all(provenances)).flatMap(({ questions }) => questions));
}

/** All that the files under a folder say. */
export function textUnder(folder: string) {
  const texts = Object.values(contentsOf(folder)).map((bytes) => Buffer.from(bytes, 'base64'));
  return texts.join('\n');
}

export function copyOf(from: string) {
  const project = scratch();
  cpSync(from, project, { recursive: true });
  return project;
}
