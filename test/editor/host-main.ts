// The entry that the editor calls inside its extension host.
import { writeFileSync } from 'node:fs';
import Mocha from 'mocha';

export interface Report {
  passed: string[];
  failed: string[];
}

/** A host that crashes reports success, so the verdict is a file that only a whole run writes. */
export async function run(): Promise<void> {
  const mocha = new Mocha({ ui: 'tdd', timeout: 120_000 });
  mocha.addFile(`${__dirname}/host-suite.js`);
  const report: Report = { passed: [], failed: [] };
  await new Promise((resolve) =>
    mocha
      .run(resolve)
      .on('pass', (test) => report.passed.push(test.title))
      .on('fail', (test, error: Error) => report.failed.push(`${test.title}: ${error.stack}`)),
  );
  writeFileSync(process.env.UQG_HOST_REPORT!, JSON.stringify(report));
}
