// Every message between the extension and the server. The server speaks the same ones to its
// workers. Requests go down; while one is open, notices about it come back up.
export * from './protocol/datasets';
export * from './protocol/experiments';
export * from './protocol/generation';
export * from './protocol/learning';
export * from './protocol/readers';
export * from './protocol/reviews';
export { ask, Failure, HttpSettings, Notices } from './protocol/requests';
export type { Listener, Notice, OpenChoice, Request } from './protocol/requests';

export type { Check, ReaderKind } from './records/check';
export type { Format, Problem } from './records/example';
export { DEFAULT_MODEL, type ModelOptions, SMALL_MODEL } from './records/options';
export { noRuntimeText, runtimeFolder } from './system/platform';
export { keepOutOfGit } from './project/git';
export { pathWithin, portablePath } from './system/paths';
export type { Progress } from './system/reporter';
export { sizeText } from './system/size-text';
