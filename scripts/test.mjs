import { install, npm } from './fresh-clone.mjs';

install();
for (const script of ['test:server', 'test:editor']) npm('run', '--silent', script);
