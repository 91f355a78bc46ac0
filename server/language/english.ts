import { createRequire } from 'node:module';
import type model from 'wink-eng-lite-web-model';

let loaded: typeof model | undefined;

/** wink's model of English. It is 4 MB of code that most jobs never need, so it loads on first use. */
export function english(): typeof model {
  return (loaded ??= createRequire(__filename)('wink-eng-lite-web-model') as typeof model);
}
