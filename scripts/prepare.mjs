// Builds dist/ for `npm pack`, and for an install from a git URL.
import { install, npm } from './fresh-clone.mjs';

install();
npm('run', '--silent', 'build');
