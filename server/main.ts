// The server that the extension forks. It speaks over the IPC channel alone, and opens no port.
import { Parent } from './service/parent';
import { Service } from './service/service';

// Nothing is lost: what was acknowledged is on the disk. Each worker's watchdog then ends it.
process.on('disconnect', () => process.exit());

const editor = new Parent();
new Service().serve(editor);
editor.listen();
