// A thread that ends its worker when the server is gone. The worker's own thread may be inside a
// model for minutes, and would not notice.
import { workerData } from 'node:worker_threads';
import { isRunning } from '../../system/processes';

const server = workerData as number;

setInterval(() => {
  // An orphan gets a new parent, except on Windows, where the old one must be asked.
  if (process.ppid !== server || !isRunning(server)) process.kill(process.pid, 'SIGKILL');
}, 250);
