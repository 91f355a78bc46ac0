/** Compiles WebAssembly's text format, SIMD included. `name` is for the messages of errors. */
export async function assemble(name: string, source: string): Promise<WebAssembly.Module> {
  const { default: loadWabt } = await import('wabt');
  const text = (await loadWabt()).parseWat(name, source, { simd: true });
  return new WebAssembly.Module(new Uint8Array(text.toBinary({}).buffer));
}
