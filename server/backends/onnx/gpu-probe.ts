import { execFile } from 'node:child_process';
import { createRequire } from 'node:module';
import { Graph } from './graph/graph';

const PATIENCE_MS = 30_000;

/** Opens a WebGPU session on a model, and prints why not if it cannot. */
const TRY_SESSION = `
  const [library, model] = process.argv.slice(1);
  require(library)
    .InferenceSession.create(Buffer.from(model, 'base64'), { executionProviders: ['webgpu'] })
    .then((session) => session.release())
    .catch((error) => { console.log(error.message); process.exitCode = 1; });`;

/**
 * Fails unless WebGPU has an adapter. A process of its own asks, because graphics drivers that do
 * not work write to stderr, hang or crash, and most machines that lack a GPU have such a driver.
 */
export function requireGpu(): Promise<void> {
  const graph = new Graph('webgpu');
  const { model } = graph.compile([graph.op('Relu', [graph.input('x')])]);
  const library = createRequire(__filename).resolve('onnxruntime-node');
  const parameters = ['-e', TRY_SESSION, library, Buffer.from(model).toString('base64')];
  const env = { ...process.env, ORT_DISABLE_TELEMETRY: '1', ELECTRON_RUN_AS_NODE: '1' };

  return new Promise((resolve, reject) => {
    execFile(process.execPath, parameters, { env, timeout: PATIENCE_MS }, (error, stdout) => {
      // The runtime's message begins with a place in its source and ends with the cause.
      const cause = stdout.trim().split('was false. ').at(-1)!;
      if (error) reject(new Error(cause || 'the graphics driver crashed or hung'));
      else resolve();
    });
  });
}
