// Test sets for retrieval-augmented systems. What the tested system replies and retrieves is
// for the test to fill in.
import type { Example } from '../../records/example';
import { withColumns } from '../published';
import { type Fields, isFields } from '../row';
import { listIn, unpacked } from '../rows/cell';
import { plainName } from '../rows/columns';
import { passageKey } from '../splits';
import { letteredOptions } from './option-order';
import { type Answered, type Examples, isAnswered, UNANSWERED, type Writing } from './writer';

/** The author's columns that may name a row's passage in their index, the narrowest first. */
const CONTEXT_IDS =
  'referencecontextids contextids contextid chunkid passageid nodeid docid documentid'.split(' ');

/** ragas refuses a whole file in which one of these is not a list. */
const RAGAS_LISTS = ['retrieved_contexts', 'retrieved_context_ids', 'multi_responses'];

/** One sample a line, for `EvaluationDataset.from_jsonl` and `Testset.from_jsonl`. */
export async function* ragasText(examples: Examples, writing: Writing): AsyncGenerator<string> {
  for await (const example of answeredIn(examples, writing)) {
    const { contexts, ids } = contextsOf(example);
    const own = { ...example.columns };
    delete own.reference_context_ids;
    for (const name of RAGAS_LISTS) if (name in own) own[name] = listIn(unpacked(own[name]));
    const fields = {
      id: example.id,
      user_input: inputOf(example, writing),
      reference: example.answer,
      reference_contexts: contexts,
      reference_context_ids: ids,
      ...detailsOf(example),
    };
    const defaults = { synthesizer_name: example.format, source_file: example.source?.file };
    // ragas opens a file in the system's encoding, which on Windows is not UTF-8.
    yield `${inAscii({ ...withColumns(fields, own), ...defaults, ...pickedFrom(own, defaults) })}\n`;
  }
}

/** A list of goldens, for `EvaluationDataset.add_goldens_from_json_file`. */
export async function* deepevalText(examples: Examples, writing: Writing): AsyncGenerator<string> {
  let before = '';
  yield '[';
  for await (const example of answeredIn(examples, writing)) {
    const { contexts, ids } = contextsOf(example);
    const defaults = { source_file: example.source?.file, comments: undefined };
    const lifted = pickedFrom(example.columns ?? {}, defaults);
    const own = Object.entries(example.columns ?? {}).flatMap(([name, value]) => {
      const members = name === 'additional_metadata' && unpacked(value);
      if (isFields(members)) return Object.entries(members);
      return name in lifted || name === 'context_ids' ? [] : [[name, value] as const];
    });
    const details = { context_ids: ids, ...detailsOf(example) };
    yield `${before}\n${JSON.stringify({
      name: example.id,
      input: inputOf(example, writing),
      expected_output: example.answer,
      context: contexts,
      ...defaults,
      ...lifted,
      additional_metadata: { ...details, ...Object.fromEntries(own) },
    })}`;
    before = ',';
  }
  yield '\n]\n';
}

async function* answeredIn(examples: Examples, writing: Writing): AsyncGenerator<Answered> {
  for await (const example of examples()) {
    if (!isAnswered(example)) {
      writing.lose(example, UNANSWERED);
      continue;
    }
    if (!example.passage.trim()) writing.lose(example, 'with no passage, the context is empty');
    writing.wrote(example, example.format === 'multichoice' ? [] : ['distractors']);
    yield example;
  }
}

/** "Which of these…" cannot be put without its options. */
function inputOf(example: Answered, { settings }: Writing): string {
  const lettered = letteredOptions(example, settings.seed).map(([, line]) => line);
  return [example.question, ...lettered].join('\n');
}

/** Without an id of the author's, a passage has one that is the same wherever its text is. */
function contextsOf(example: Example): { contexts: string[]; ids: string[] } {
  const { passage, columns = {} } = example;
  if (!passage.trim()) return { contexts: [], ids: [] };
  const byName = new Map(Object.entries(columns).map(([name, value]) => [plainName(name), value]));
  const given = CONTEXT_IDS.map((name) => byName.get(name)).find((value) => value !== undefined);
  const ids = listIn(unpacked(given)).map(String);
  // Reading put each of several contexts on a line.
  const lines = passage.split('\n');
  return {
    contexts: lines.length === ids.length ? lines : [passage],
    ids: ids.length > 0 ? ids : [passageKey(example)],
  };
}

function detailsOf(example: Example): Fields {
  const { answers, explanation, references, components, split, origin, writer, reviewer } = example;
  return { answers, explanation, references, components, split, origin, writer, reviewer };
}

/** The author's own texts for these fields of the layout. */
function pickedFrom(own: Fields, fields: Fields): Fields {
  return Object.fromEntries(
    Object.entries(own).filter(([name, value]) => name in fields && typeof value === 'string'),
  );
}

function inAscii(fields: Fields): string {
  return JSON.stringify(fields).replace(
    /[\u007f-\uffff]/g,
    (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
}
