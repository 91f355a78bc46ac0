// All that the editor may know of the server: how to ask for a job of jobs/table.ts, the types of
// what crosses, and the few constants and pure functions that both sides must agree on.
export * from './jobs/wire';
export type * from './jobs/notices';

export type * from './authoring/export';
export type * from './authoring/inspection/inspected-row';
export type { Group, Summary } from './authoring/inspection/summary';
export type * from './authoring/overview';
export type * from './authoring/sources/locate';
export type * from './authoring/sources/marks';
export type { SourceFile } from './authoring/sources/spots';
export type * from './authoring/sources/status';
export type * from './authoring/subjects/completion';
export type { Contents } from './authoring/subjects/files';
export type * from './authoring/subjects/subject';
export type { DeviceInUse } from './jobs/entries/models';
export type { Task } from './jobs/entries/learning';
export type { ReviewStep } from './jobs/entries/reviews';
export type * from './learning/results/replay-listing';
export type * from './project/reviews/edit';
export type * from './project/reviews/filter';
export type * from './project/reviews/keep-rates';
export type * from './project/reviews/reviews';
export type * from './project/reviews/sets-state';
export type * from './project/reviews/state';
export type { Run } from './project/tasks/run-log';
export type { Erased } from './project/upkeep/erasure';
export type * from './records/check';
export type * from './records/example';
export type * from './records/options';
export type * from './records/read-options';
export type * from './records/reader-results';
export type * from './records/run-events';
export type * from './records/task';
export type * from './records/training-requests';
export type * from './records/writer';
export type { Progress } from './system/reporter';

export { DEFAULT_SET } from './project/reviews/sets-state';
export { doubtOf } from './records/check';
export { FORMATS } from './records/example';
export { DEFAULT_MODEL, SMALL_MODEL } from './records/options';
export { OUTPUT_LAYOUTS, OUTPUTS } from './records/output-layouts';
export { faultOfAddress, isLoopback, LONGEST_REPLY } from './records/writer';
export { pathWithin, portablePath } from './system/paths';
export { noRuntimeText, runtimeFolder } from './system/platform';
export { sizeText } from './system/size-text';

// Activation starts no server, and must not wait for one to keep a project's weights out of git.
export { keepOutOfGit } from './project/git';
