import { install } from './fresh-clone.mjs';

install();
