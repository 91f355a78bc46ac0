// The server sends each job to the place that its entry names.
import { baseModelOf, modelStamp } from '../../project/model/current-model';
import { readersStamp } from '../../project/model/trained-readers';
import type { ModelOptions } from '../../records/options';
import type { Lane, OnModel } from '../job';
import { placeOf, runningHere } from './hosted';
import { LaneWorkers } from './lane';
import { cancelled, type Handler } from './parent';
import { inTrainer } from './trainer';
import { Worker } from './worker';

const lanes = new Map<Lane, LaneWorkers>();
const keyed = new Map<string | undefined, Worker>();

export const dispatch: Handler = async (name, asked, listener) => {
  const place = placeOf(name);
  const options = await settledOptions(asked);
  const request = options ? { ...(asked as OnModel), options } : asked;
  switch (place.in) {
    case 'server': {
      await Promise.all(place.frees?.map(async (lane) => lanes.get(lane)?.release()) ?? []);
      return runningHere(dispatch)(name, request, listener);
    }
    case 'trainer':
      return inTrainer(name, request, listener);
    case 'worker': {
      const [worker, key] = [new Worker(), place.key?.(request)];
      if (key !== undefined) keyed.set(key, worker);
      try {
        return await worker.ask(name, request, { ...listener, gentle: place.gentle });
      } finally {
        keyed.delete(key);
        await worker.stop();
        await place.tidy?.(request);
      }
    }
    case 'company': {
      const worker = keyed.get(place.key(request));
      if (!worker) throw cancelled();
      return worker.ask(name, request);
    }
    default: {
      const lane = lanes.get(place.in) ?? new LaneWorkers();
      lanes.set(place.in, lane);
      const stamp = options ? await stampOf(options) : '';
      const turn = { stamp, isLong: place.isLong?.(request) };
      return lane.ask(name, request, { ...listener, gentle: place.gentle }, turn);
    }
  }
};

/** The editor's model setting only says where to start: once a task is learned, the project's own wins. */
async function settledOptions(request: unknown): Promise<ModelOptions | undefined> {
  const options = (request as Partial<OnModel> | null)?.options;
  return options && (await baseModelOf(options.project))
    ? { ...options, model: undefined }
    : options;
}

async function stampOf(options: ModelOptions): Promise<string> {
  // A worker reads `showFailed` from each request, so a change of it leaves the model loaded.
  const loaded = { ...options, showFailed: undefined };
  return JSON.stringify([loaded, await modelStamp(options), await readersStamp(options)]);
}
