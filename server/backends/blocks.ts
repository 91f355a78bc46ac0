export const PAGE_BYTES = 2 ** 16;
const ALIGNMENT = 64;

/**
 * Arrays that live and die together, cut from WebAssembly memory. Electron allows a process 8 GiB
 * of ArrayBuffers in all, and this memory counts towards neither that nor its allocator's limits.
 */
export class Blocks {
  private blocks: { buffer: ArrayBuffer; filled: number }[] = [];

  /** An array larger than `blockBytes` gets a block of its own size. */
  constructor(private readonly blockBytes: number) {}

  /** Its numbers are whatever was there before. */
  floats(size: number): Float32Array {
    const bytes = ALIGNMENT * Math.ceil((4 * size) / ALIGNMENT);
    let block = this.blocks.find(({ buffer, filled }) => filled + bytes <= buffer.byteLength);
    if (!block) {
      const pages = Math.ceil(Math.max(bytes, this.blockBytes) / PAGE_BYTES);
      const { buffer } = new WebAssembly.Memory({ initial: pages, maximum: pages });
      this.blocks.push((block = { buffer, filled: 0 }));
    }
    const array = new Float32Array(block.buffer, block.filled, size);
    block.filled += bytes;
    return array;
  }

  /** Lets the next arrays take the place of all those so far. */
  reuse(): void {
    for (const block of this.blocks) block.filled = 0;
  }

  dispose(): void {
    this.blocks = [];
  }
}
