// The server that the extension forks. It speaks over the IPC channel alone, and opens no port.
// Whatever is slow goes to a worker, so that this thread is always free.
import { followEditor } from './models/hub/editor';
import { HttpSettings } from './protocol';
import { serveDatasets } from './service/datasets';
import { serveExperiments } from './service/experiments';
import { serveGeneration } from './service/generation';
import { serveLearning } from './service/learning';
import { Parent } from './service/parent';
import { serveReaders } from './service/readers';
import { serveReviews } from './service/reviews';

// Nothing is lost: what was acknowledged is on the disk. Each worker's watchdog then ends it.
process.on('disconnect', () => process.exit());

const editor = new Parent();
for (const serve of [
  serveGeneration,
  serveReviews,
  serveLearning,
  serveDatasets,
  serveReaders,
  serveExperiments,
])
  serve(editor);
editor.hear(HttpSettings, followEditor);
editor.listen();
