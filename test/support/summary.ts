import type { Reporter, TestModule } from 'vitest/node';

/** Ends a run with the time of each project, and one line on what did not run. */
export default class Summary implements Reporter {
  private readonly spans = new Map<string, { start: number; end: number }>();

  onTestModuleQueued({ project }: TestModule) {
    if (!this.spans.has(project.name)) this.spans.set(project.name, { start: Date.now(), end: 0 });
  }

  onTestModuleEnd({ project }: TestModule) {
    const span = this.spans.get(project.name);
    if (span) span.end = Date.now();
  }

  onTestRunEnd(modules: readonly TestModule[]) {
    for (const [name, { start, end }] of this.spans) {
      console.log(`The ${name} tests took ${Math.round((end - start) / 1000)} s.`);
    }
    const counts = new Map<string, number>();
    for (const module of modules) {
      for (const test of module.children.allTests('skipped')) {
        const { needs } = test.meta();
        const kind = needs ? `for want of ${needs}` : `in ${module.relativeModuleId}`;
        counts.set(kind, (counts.get(kind) ?? 0) + 1);
      }
    }
    const list = [...counts].map(([kind, n]) => `${n} ${n === 1 ? 'test' : 'tests'} ${kind}`);
    console.log(list.length > 0 ? `Did not run: ${list.join('; ')}.` : 'No test was skipped.');
  }
}
