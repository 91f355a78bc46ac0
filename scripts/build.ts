import { bundle } from './bundles';

// esbuild has printed the errors already.
bundle().catch(() => (process.exitCode = 1));
