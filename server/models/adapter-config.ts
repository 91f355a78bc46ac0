// PEFT's adapter_config.json, and the layers that it describes.
import * as z from 'zod';
import type { Shapes } from '../backends/ops';
import { InputError } from '../system/errors';
import { readJson } from '../system/json-file';

/** One linear layer's change: its weight W acts as W + scale · B · A. */
export interface AdaptedLayer {
  /** The name of A, which is [rank, inputs]. */
  a: string;
  /** The name of B, which is [outputs, rank]. */
  b: string;
  rank: number;
  scale: number;
}

/** A and B go by the names that PEFT's files give them. */
export const PEFT_PREFIX = 'base_model.model.';

/** The layers that can be adapted: the matrices of attention and of the feed-forward layers. */
export const PROJECTIONS = ['q', 'k', 'v', 'o', 'wi', 'wi_0', 'wi_1', 'wo'];

const REMEDY = "Give the folder of a LoRA adapter that PEFT's save_pretrained wrote.";
export const MERGE_REMEDY =
  "Merge this adapter into its model with PEFT's merge_and_unload, and use the model that gives.";

const rank = z.int().positive();
const pattern = z.string().refine(isPattern, 'this regular expression cannot be read');
const byPattern = <T extends z.ZodType>(value: T): z.ZodDefault<z.ZodRecord<typeof pattern, T>> =>
  z.record(pattern, value).default({});
/** The ends of modules' names, or one regular expression for the whole name. */
const modules = z.union([z.array(z.string()), pattern]);

/** The settings that are honoured, with PEFT's defaults. */
const Settings = z.object({
  base_model_name_or_path: z.string().nullish(),
  r: rank.default(8),
  lora_alpha: z.number().default(8),
  lora_dropout: z.number().min(0).lt(1).default(0),
  use_rslora: z.boolean().default(false),
  rank_pattern: z.preprocess((value) => value ?? undefined, byPattern(rank)),
  alpha_pattern: z.preprocess((value) => value ?? undefined, byPattern(z.number())),
  target_modules: modules,
  exclude_modules: modules.nullish(),
});
export type AdapterConfig = z.infer<typeof Settings>;

/** Settings that change nothing in a saved adapter, or only beside one that is refused. */
const IDLE = new Set([
  'auto_mapping',
  'ensure_weight_tying',
  'eva_config',
  'inference_mode',
  'megatron_core',
  'peft_version',
  'qalora_group_size',
  'revision',
  'runtime_config',
  'task_type',
]);
/** As JSON. Other ways to start, such as PiSSA, also change the model's own weights. */
const ACCEPTED = new Map([
  ['peft_type', ['"LORA"']],
  ['bias', ['"none"']],
  ['init_lora_weights', ['true', 'false', '"gaussian"', '"eva"', '"orthogonal"', '"nora"']],
]);
/** Any other setting must be off, so that one which a later PEFT adds is refused too. */
const OFF = ['null', 'false', '{}', '[]'];

export async function readAdapterConfig(path: string): Promise<AdapterConfig> {
  const file = await readJson(path, z.looseObject({ peft_type: z.string() }), REMEDY);
  for (const [key, value] of Object.entries(file)) {
    const text = JSON.stringify(value);
    if (key in Settings.shape || IDLE.has(key) || (ACCEPTED.get(key) ?? OFF).includes(text))
      continue;
    throw new InputError(
      `${path} sets "${key}" to ${text}, and Unified QG reads only plain LoRA. ${MERGE_REMEDY}`,
    );
  }
  return readJson(path, Settings, REMEDY);
}

/** What is left out is as in PEFT. */
export function adapterConfig(settings: Partial<AdapterConfig>): AdapterConfig {
  return Settings.parse(settings);
}

export function adapterConfigText(config: AdapterConfig): string {
  return `${JSON.stringify({ peft_type: 'LORA', task_type: 'SEQ_2_SEQ_LM', ...config }, null, 2)}\n`;
}

/** The layers that PEFT would adapt in a model with these weights, by the weight's name. */
export function adaptedLayers(config: AdapterConfig, model: Shapes): Map<string, AdaptedLayer> {
  const layers = new Map<string, AdaptedLayer>();
  for (const weight of model.keys()) {
    const module = weight.replace(/\.weight$/, '');
    if (!isAmong(PROJECTIONS, module) || !isAmong(config.target_modules, module)) continue;
    if (isAmong(config.exclude_modules ?? [], module)) continue;
    const rank = firstMatch(config.rank_pattern, module) ?? config.r;
    const alpha = firstMatch(config.alpha_pattern, module) ?? config.lora_alpha;
    layers.set(weight, {
      a: `${PEFT_PREFIX}${module}.lora_A.weight`,
      b: `${PEFT_PREFIX}${module}.lora_B.weight`,
      rank,
      scale: alpha / (config.use_rslora ? Math.sqrt(rank) : rank),
    });
  }
  return layers;
}

/** Every A and B. */
export function adapterShapes(layers: ReadonlyMap<string, AdaptedLayer>, model: Shapes): Shapes {
  const shapes = new Map<string, number[]>();
  for (const [weight, { a, b, rank }] of layers) {
    const [outputs, inputs] = model.get(weight) as [number, number];
    shapes.set(a, [rank, inputs]).set(b, [outputs, rank]);
  }
  return shapes;
}

function isAmong(modules: string | string[], module: string): boolean {
  if (typeof modules !== 'string') return modules.some((end) => `.${module}`.endsWith(`.${end}`));
  return modules === 'all-linear' || wholly(modules).test(module);
}

function firstMatch(values: Record<string, number>, module: string): number | undefined {
  return Object.entries(values).find(([key]) => wholly(`(.*\\.)?(${key})`).test(module))?.[1];
}

/** In Unicode mode, an escape that only Python knows is an error, and not a plain letter. */
function wholly(source: string): RegExp {
  return new RegExp(`^(?:${source})$`, 'u');
}

function isPattern(source: string): boolean {
  try {
    wholly(source);
    return true;
  } catch {
    return false;
  }
}
