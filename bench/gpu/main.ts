// Usage: npm run bench:gpu [-- --tiny | --pack FILE.tar.gz]
import { parseArgs } from 'node:util';
import { measure } from './measure';
import { pack } from './pack';

const { values } = parseArgs({ options: { tiny: { type: 'boolean' }, pack: { type: 'string' } } });
void (values.pack === undefined ? measure(values.tiny) : pack(values.pack));
