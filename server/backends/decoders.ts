import type { Backend, Decoder, Weights } from './backend';
import type { EncoderDecoder } from './ops';

/** One job's decoders. The writer, the judge and the reader share one where their weights are the same. */
export class Decoders {
  private readonly loaded = new Map<string, Decoder>();

  constructor(readonly backend: Backend) {}

  async of(model: {
    identity: string;
    network: EncoderDecoder;
    weights: Weights;
  }): Promise<Decoder> {
    const { identity, network, weights } = model;
    const decoder = this.find(identity) ?? (await this.backend.decoder(network, weights));
    this.loaded.set(identity, decoder);
    return decoder;
  }

  find(identity: string): Decoder | undefined {
    return this.loaded.get(identity);
  }

  async close(): Promise<void> {
    for (const decoder of this.loaded.values()) await decoder.dispose();
    this.loaded.clear();
  }
}
