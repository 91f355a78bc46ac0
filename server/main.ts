// The server that the extension forks. It speaks over the IPC channel alone, and opens no port.
// Whatever is slow goes to a worker, so that this thread is always free.
import { dispatch } from './jobs/host/dispatch';
import { answerParent } from './jobs/host/parent';

// Nothing is lost: what was acknowledged is on the disk. Each worker's watchdog then ends it.
process.on('disconnect', () => process.exit());

answerParent(dispatch);
