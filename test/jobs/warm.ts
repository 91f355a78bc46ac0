import { readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, afterEach } from 'vitest';
import { scratch } from '../support/scratch';
import { startServer } from './forked';

/**
 * One server and one project for a whole file, so that its worker loads the model once. After each
 * test the project has no files and no questions again.
 */
export function warmServer() {
  const [server, project] = [startServer(), scratch()];
  afterAll(() => void server.child.kill());
  afterEach(async () => {
    for (const { name } of await server.ask('listSets', { project })) {
      await server.ask('deleteSet', { project, set: name });
    }
    for (const name of readdirSync(project).filter((each) => each !== '.uqg')) {
      rmSync(join(project, name), { recursive: true });
    }
  });
  return { server, project };
}
