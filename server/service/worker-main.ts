// A worker process. Each handler imports what it needs, so that paging a dataset loads no runtime.
import { join } from 'node:path';
import { Worker as Thread } from 'node:worker_threads';
import { followEditor } from '../models/hub/editor';
import { HttpSettings } from '../protocol';
import { Parent } from './parent';
import { workOnDatasets } from './work/datasets';
import { workOnExperiments } from './work/experiments';
import { workOnGeneration } from './work/generation';
import { workOnLearning } from './work/learning';
import { workOnReaders } from './work/readers';
import { workOnReviews } from './work/reviews';

new Thread(join(__dirname, 'watchdog.js'), { workerData: Number(process.argv[2]) }).unref();

const server = new Parent();
for (const work of [
  workOnGeneration,
  workOnReviews,
  workOnLearning,
  workOnDatasets,
  workOnReaders,
  workOnExperiments,
])
  work(server);
server.hear(HttpSettings, followEditor);
server.listen();
