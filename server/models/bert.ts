import type { Lookups, Network, Ops, Pair, Shapes } from '../backends/ops';
import { type BertConfig, bertShapes } from './bert-config';

/** BERT and DistilBERT as masked language models. The targets are what the first masks hide. */
export class Bert implements Network {
  readonly shapes: Shapes;
  readonly vocabulary: number;
  readonly heads: number;
  /** A layer norm comes before it, so no channel of its input dwarfs the others. */
  readonly roundsHead = true;

  constructor(
    readonly config: BertConfig,
    private readonly ids: { maskId: number; separatorId: number },
  ) {
    this.shapes = bertShapes(config);
    this.vocabulary = config.vocabulary;
    this.heads = config.heads;
  }

  /** The second segment is the last text: what lies between the last two separators. */
  lookups({ inputIds, targetIds }: Pair): Lookups {
    const { maskId, separatorId } = this.ids;
    const masks = [...inputIds.keys()].filter((place) => inputIds[place] === maskId);
    const border = this.config.segments > 1 ? inputIds.lastIndexOf(separatorId, -2) : -1;
    return {
      source: inputIds,
      target: masks.slice(0, targetIds.length),
      segment: inputIds.map((_, place) => Number(border >= 0 && place > border)),
    };
  }

  logits<T>(ops: Ops<T>): T {
    const { parts, layers, segments, dropout, activation, tiedHead } = this.config;
    const table = (name: string): string => `${parts.embeddings}.${name}_embeddings.weight`;
    let x = ops.add(
      ops.embed('source', table('word')),
      ops.embedPlace('position', table('position')),
    ); // [source tokens, width]
    if (segments > 0) x = ops.add(x, ops.embedPlace('segment', table('token_type')));
    x = ops.dropout(this.norm(ops, x, `${parts.embeddings}.LayerNorm`), dropout.hidden);

    for (let index = 0; index < layers; index++) {
      // Nothing reads the last layer's other tokens, so it computes the masks alone.
      const asking = index === layers - 1 ? ops.select(x) : x;
      x = this.layer(ops, asking, x, `${parts.layers}.${index}`);
    }

    x = ops.activate(dense(ops, x, parts.transform), activation); // [target tokens, width]
    x = this.norm(ops, x, parts.transformNorm);
    return ops.linear(x, tiedHead ? table('word') : parts.head, parts.headBias);
  }

  private layer<T>(ops: Ops<T>, x: T, context: T, layer: string): T {
    const { parts, heads, width, activation, dropout } = this.config;
    const project = (input: T, part: string): T => dense(ops, input, `${layer}.${part}`);
    const attended = ops.attention(
      ops.scale(project(x, parts.query), (width / heads) ** -0.5),
      project(context, parts.key),
      project(context, parts.value),
      { heads, causal: false, dropout: dropout.weights },
    );
    const read = ops.dropout(project(attended, parts.output), dropout.attended);
    x = this.norm(ops, ops.add(x, read), `${layer}.${parts.attentionNorm}`);

    const hidden = ops.activate(project(x, parts.widen), activation);
    const change = ops.dropout(project(hidden, parts.narrow), dropout.hidden);
    return this.norm(ops, ops.add(x, change), `${layer}.${parts.outputNorm}`);
  }

  private norm<T>(ops: Ops<T>, x: T, name: string): T {
    return ops.layerNorm(x, `${name}.weight`, `${name}.bias`, this.config.epsilon);
  }
}

function dense<T>(ops: Ops<T>, x: T, name: string): T {
  return ops.linear(x, `${name}.weight`, `${name}.bias`);
}
