// A worker process. It does whatever job the server sends, and those that the job asks for.
import { join } from 'node:path';
import { Worker as Thread } from 'node:worker_threads';
import { runningHere } from './hosted';
import { answerParent, type Handler } from './parent';

new Thread(join(__dirname, 'watchdog.js'), { workerData: Number(process.argv[2]) }).unref();

const here: Handler = runningHere((...asked) => here(...asked));
answerParent(here);
