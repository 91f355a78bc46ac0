import { randomUUID } from 'node:crypto';
import { open, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { freeDiskBytes } from '../../system/capacity';
import { hasCode, isUnwritable } from '../../system/errors';
import type { Weights } from '../backend';
import { Blocks } from '../blocks';
import { freeDeadTensors } from '../garbage';
import { numbersIn, type Shapes, sizeOf } from '../ops';

/** The disk may be the project's, so it keeps room for a checkpoint and the best weights. */
const SPARE_COPIES = 5;
const BLOCK_BYTES = 2 ** 30;

/** One slot's tensors, out of the device's reach. */
export interface Copy extends Weights {
  release(): Promise<void>;
}

/**
 * Eight copies can be alive at once, and as plain arrays a base model's would fill Electron's
 * 8 GiB. So they go to the temporary folder, or where that has no room, to WebAssembly memory.
 */
export async function copyOf(shapes: Shapes, weights: Weights): Promise<Copy> {
  try {
    if ((await freeDiskBytes(tmpdir())) >= (1 + SPARE_COPIES) * 4 * numbersIn(shapes)) {
      return await onDisk(shapes, weights);
    }
  } catch (error) {
    if (!isUnwritable(error) && !hasCode(error, 'ENOENT')) throw error;
  } finally {
    freeDeadTensors(shapes);
  }
  return inMemory(shapes, weights);
}

async function onDisk(shapes: Shapes, weights: Weights): Promise<Copy> {
  const path = join(tmpdir(), `uqg-${randomUUID()}`);
  const file = await open(path, 'wx+', 0o600);
  const starts = new Map<string, number>();
  try {
    // With no name, the file goes when it is closed, even by the end of a killed process.
    await rm(path);
    let end = 0;
    for (const name of shapes.keys()) {
      const { buffer, byteOffset, byteLength } = await weights.read(name);
      await file.writeFile(new Uint8Array(buffer, byteOffset, byteLength));
      starts.set(name, end);
      end += byteLength;
    }
  } catch (error) {
    await file.close();
    throw error;
  }
  return {
    read: async (name) => {
      const bytes = new Uint8Array(4 * sizeOf(shapes.get(name)!));
      for (let done = 0; done < bytes.length;) {
        const at = starts.get(name)! + done;
        const { bytesRead } = await file.read(bytes, done, bytes.length - done, at);
        if (bytesRead === 0) throw new Error(`The copy of ${name} is cut short.`);
        done += bytesRead;
      }
      return new Float32Array(bytes.buffer);
    },
    release: () => file.close(),
  };
}

async function inMemory(shapes: Shapes, weights: Weights): Promise<Copy> {
  const blocks = new Blocks(Math.min(4 * numbersIn(shapes), BLOCK_BYTES));
  const tensors = new Map<string, Float32Array>();
  for (const [name, shape] of shapes) {
    const tensor = blocks.floats(sizeOf(shape));
    tensor.set(await weights.read(name));
    tensors.set(name, tensor);
  }
  return {
    read: (name) => Promise.resolve(tensors.get(name)!),
    release: () => {
      tensors.clear();
      blocks.dispose();
      return Promise.resolve();
    },
  };
}
