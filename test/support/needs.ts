// What a machine may lack. The last line of a run names each need that made a test skip.
import { spawnSync } from 'node:child_process';
import type { TestOptions } from 'vitest';

declare module 'vitest' {
  interface TaskMeta {
    needs?: string;
  }
}

/** The options of a test or suite that is skipped unless the machine has `what`. */
export function needs(what: string, present: unknown): TestOptions {
  return present ? {} : { skip: true, meta: { needs: what } };
}

/** The same for something that CI on Linux must have, so that its absence there is a failure. */
export function needsOutsideCi(what: string, present: unknown) {
  if (!present && process.env.CI && process.platform === 'linux') {
    throw new Error(`CI must run the tests that need ${what}.`);
  }
  return needs(what, present);
}

export function needsProgram(name: string) {
  return needsOutsideCi(name, spawnSync(name, ['--version']).status === 0);
}

export const PUBLIC_DATA = process.env.UQG_DATA ?? '';
export const needsPublicData = needs('public data (set UQG_DATA)', PUBLIC_DATA);
export const needsLinux = needs('Linux', process.platform === 'linux');
export const needsPosix = needs('Linux or macOS', process.platform !== 'win32');
