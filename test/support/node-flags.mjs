import process from 'node:process';

/**
 * In a run of a few seconds, V8 spends a sixth of the processor time optimising code that is about
 * to end. With this it waits ten times as long, so it still takes the hot loops. Node 22 has no such
 * flag.
 */
export const SHORT_RUNS = process.versions.node.startsWith('20.')
  ? ['--interrupt-budget=1320000']
  : [];
