// Test files take turns in one process, which loads each library and the runtime once. This leaves
// the next file the project's own modules unloaded, and nothing stubbed.
import sinon from 'sinon';
import { afterAll, vi } from 'vitest';

afterAll(() => {
  sinon.restore();
  vi.useRealTimers().restoreAllMocks().unstubAllEnvs().unstubAllGlobals().resetModules();
});
