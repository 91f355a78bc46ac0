import type {
  Attention,
  EncoderDecoder,
  Lookups,
  Memory,
  Ops,
  Pair,
  PositionBias,
  Shapes,
} from '../backends/ops';
import { type T5Config, t5Shapes } from './t5-config';

type Stack = 'encoder' | 'decoder';

/** T5, T5 v1.1 and FLAN-T5. Weights go by the names that Hugging Face checkpoints give them. */
export class T5 implements EncoderDecoder {
  readonly shapes: Shapes;
  readonly vocabulary: number;
  readonly heads: number;
  readonly startId: number;
  readonly endId: number;

  constructor(readonly config: T5Config) {
    this.shapes = t5Shapes(config);
    this.vocabulary = config.vocabulary;
    this.heads = config.heads;
    this.startId = config.startId;
    this.endId = config.endId;
  }

  lookups({ inputIds, targetIds }: Pair): Lookups {
    return { source: inputIds, target: [this.startId, ...targetIds.slice(0, -1)] };
  }

  logits<T>(ops: Ops<T>): T {
    return this.decode(ops, this.encode(ops));
  }

  encode<T>(ops: Ops<T>): Memory<T>[] {
    const { encoderLayers, decoderLayers, dropout } = this.config;
    const attention = this.selfAttention('encoder');
    let x = ops.dropout(ops.embed('source', 'shared.weight'), dropout); // [source tokens, width]
    for (let block = 0; block < encoderLayers; block++) {
      const layer = `encoder.block.${block}.layer`;
      x = this.residual(ops, x, `${layer}.0`, (h) =>
        attend(ops, h, `${layer}.0.SelfAttention`, attention),
      );
      x = this.residual(ops, x, `${layer}.1`, (h) => this.feedForward(ops, h, `${layer}.1`));
    }
    const encoded = this.finish(ops, x, 'encoder');
    return Array.from({ length: decoderLayers }, (_, block) =>
      remember(ops, encoded, `decoder.block.${block}.layer.1.EncDecAttention`),
    );
  }

  decode<T>(ops: Ops<T>, memory: Memory<T>[]): T {
    const { width, heads, dropout, scaleOutput, tiedHead } = this.config;
    const attention = this.selfAttention('decoder');
    const crossAttention: Attention = { heads, causal: false, dropout };
    let x = ops.dropout(ops.embed('target', 'shared.weight'), dropout); // [target tokens, width]
    for (const [block, source] of memory.entries()) {
      const layer = `decoder.block.${block}.layer`;
      x = this.residual(ops, x, `${layer}.0`, (h) =>
        attend(ops, h, `${layer}.0.SelfAttention`, attention),
      );
      x = this.residual(ops, x, `${layer}.1`, (h) =>
        attend(ops, h, `${layer}.1.EncDecAttention`, crossAttention, source),
      );
      x = this.residual(ops, x, `${layer}.2`, (h) => this.feedForward(ops, h, `${layer}.2`));
    }
    x = this.finish(ops, x, 'decoder');
    if (scaleOutput) x = ops.scale(x, width ** -0.5);
    return ops.linear(x, tiedHead ? 'shared.weight' : 'lm_head.weight'); // [target tokens, vocabulary]
  }

  /** T5 normalises before each sublayer, not after it as the paper's Eq. 2 has it. */
  private residual<T>(ops: Ops<T>, x: T, layer: string, sublayer: (normed: T) => T): T {
    const { epsilon, dropout } = this.config;
    const change = sublayer(ops.rmsNorm(x, `${layer}.layer_norm.weight`, epsilon));
    return ops.add(x, ops.dropout(change, dropout));
  }

  private feedForward<T>(ops: Ops<T>, x: T, layer: string): T {
    const { gated, activation, dropout } = this.config;
    const project = (input: T, name: string): T =>
      ops.linear(input, `${layer}.DenseReluDense.${name}.weight`);
    const [gate, value] = gated ? [project(x, 'wi_0'), project(x, 'wi_1')] : [project(x, 'wi')];
    const active = ops.activate(gate, activation);
    const hidden = value === undefined ? active : ops.multiply(active, value);
    return project(ops.dropout(hidden, dropout), 'wo');
  }

  private finish<T>(ops: Ops<T>, x: T, stack: Stack): T {
    const { epsilon, dropout } = this.config;
    return ops.dropout(ops.rmsNorm(x, `${stack}.final_layer_norm.weight`, epsilon), dropout);
  }

  /** Every block of a stack shares the position bias that block 0 holds. */
  private selfAttention(stack: Stack): Attention {
    const { heads, dropout, buckets, maxDistance } = this.config;
    const causal = stack === 'decoder';
    const bias: PositionBias = {
      table: `${stack}.block.0.layer.0.SelfAttention.relative_attention_bias.weight`,
      buckets,
      maxDistance,
      bucketOf: (distance) =>
        causal
          ? bucketOf(Math.max(-distance, 0), buckets, maxDistance)
          : bucketOf(Math.abs(distance), buckets / 2, maxDistance) +
            (distance > 0 ? buckets / 2 : 0),
    };
    return { heads, causal, bias, dropout };
  }
}

function remember<T>(ops: Ops<T>, x: T, name: string): Memory<T> {
  return { keys: ops.linear(x, `${name}.k.weight`), values: ops.linear(x, `${name}.v.weight`) };
}

function attend<T>(
  ops: Ops<T>,
  x: T,
  name: string,
  attention: Attention,
  { keys, values }: Memory<T> = remember(ops, x, name),
): T {
  const queries = ops.linear(x, `${name}.q.weight`); // [tokens, heads × head size]
  return ops.linear(ops.attention(queries, keys, values, attention), `${name}.o.weight`);
}

/** Near tokens get a bucket each; the other half of the buckets widen logarithmically. */
function bucketOf(distance: number, buckets: number, maxDistance: number): number {
  const exact = Math.floor(buckets / 2);
  if (distance < exact) return distance;
  const reach = Math.log2(distance / exact) / Math.log2(maxDistance / exact);
  return Math.min(buckets - 1, exact + Math.floor(reach * (buckets - exact)));
}
