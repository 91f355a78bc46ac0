// The job table. A job's name is that of its export, and its entry has its request, its result and
// its place. Entries import slow modules as they run, so that no process loads what it does not use.
export * from './entries/datasets';
export * from './entries/generation';
export * from './entries/learning';
export * from './entries/models';
export * from './entries/readers';
export * from './entries/replay';
export * from './entries/reviews';
export * from './entries/sets';
export * from './entries/sources';
export * from './entries/updates';
