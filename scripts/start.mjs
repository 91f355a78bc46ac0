import { install, npm } from './fresh-clone.mjs';

install();
for (const script of ['build', 'demo', 'package']) npm('run', '--silent', script);
