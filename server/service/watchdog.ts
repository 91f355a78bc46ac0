// A thread that ends its worker when the server is gone. The worker's own thread may be inside a
// model for minutes, and would not notice.
import { workerData } from 'node:worker_threads';
import { hasCode } from '../errors';

const server = workerData as number;

function serverIsAlive(): boolean {
  try {
    // An orphan gets a new parent, except on Windows, where the old one must be asked.
    return process.ppid === server && process.kill(server, 0);
  } catch (error) {
    return !hasCode(error, 'ESRCH');
  }
}

setInterval(() => {
  if (!serverIsAlive()) process.kill(process.pid, 'SIGKILL');
}, 250);
