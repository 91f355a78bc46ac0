import { install, npm } from './fresh-clone.mjs';

install();
for (const script of ['build', 'demo']) npm('run', '--silent', script);
npm('run', '--silent', 'package', '--', '--here');
