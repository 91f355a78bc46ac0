import { randomUUID } from 'node:crypto';
import * as z from 'zod';
import { type Check, FAULTS, READERS } from '../../records/check';
import { FORMATS, SPLITS } from '../../records/example';

// The lines of a review log, as docs/files.md describes them. Logs live in people's repositories
// for ever: add optional fields and new types freely, and raise the version for anything else.
export const LOG_VERSION = 1;

const offset = z.int().nonnegative();

/** Whether a path is from the project's folder and stays inside it, with `/` between its parts. */
export function isProjectPath(path: string): boolean {
  return !/^\/|^[a-z]:|\\/i.test(path) && !path.split('/').includes('..');
}

const wording = z.object({
  format: z.enum(FORMATS),
  question: z.string(),
  answer: z.string().optional(),
  answerStart: offset.optional(),
  distractors: z.array(z.string()),
  explanation: z.string().optional(),
});

const check = z
  .object({
    passed: z.boolean().optional(),
    reader: z.enum(READERS),
    predicted: z.string(),
    agrees: z.boolean(),
    // A fault that a later release names still leaves the question failed.
    fault: z.enum(FAULTS).optional().catch(undefined),
    relabelled: z.literal(true).optional(),
    givesAway: z.literal(true).optional(),
    misquotes: z.literal(true).optional(),
    duplicate: z.literal(true).optional(),
  })
  // A check with no verdict had no judge: it passed if the reader agreed, and it has no mark.
  .transform(({ passed, ...found }): Check => {
    const { agrees, relabelled, givesAway, duplicate } = found;
    return { passed: passed ?? (agrees && !relabelled && !givesAway && !duplicate), ...found };
  })
  .optional()
  // A question that a later release's reader checked counts as unchecked.
  .catch(undefined);

const stamp = z.object({
  version: z.literal(LOG_VERSION),
  id: z.string().min(1),
  at: z.iso.datetime({ offset: true }),
  by: z.string(),
});

const questionEntry = stamp.extend({
  type: z.literal('question'),
  set: z.string(),
  origin: z.enum(['model', 'human']),
  writer: z.string().optional(),
  record: wording.extend({
    passage: z.string(),
    components: z.record(z.string(), z.string()).optional(),
    split: z.enum(SPLITS).optional(),
    columns: z.record(z.string(), z.unknown()).optional(),
    source: z
      .object({
        file: z.string(),
        line: offset.optional(),
        start: offset.optional(),
        end: offset.optional(),
      })
      .optional()
      // A link that cannot be followed is no reason to lose the question.
      .catch(undefined),
  }),
  /** The id of the dataset row that it was written for. */
  rowId: z.string().optional(),
  /** The author chose to commit it, though git does not have its source. */
  shared: z.literal(true).optional(),
  score: z.number().optional(),
  truncated: z.boolean().optional(),
  check,
  alternatives: z.array(z.object({ question: z.string(), check })).optional(),
});

const decisionEntry = stamp.extend({
  type: z.literal('decision'),
  /** The id of the question's entry. */
  question: z.string(),
  /** The decisions that stood when this one was made. These order decisions; clocks do not. */
  replaces: z.array(z.string()),
  status: z.enum(['pending', 'accepted', 'rejected']),
  /** The author's whole wording, where it differs from the suggestion. */
  edit: wording.extend({ passage: z.string().optional() }).optional(),
  /** Shared by decisions that were made together, and so are undone together. */
  step: z.string().optional(),
  /** On a rejection that is no judgement of the question: its source no longer bears it out. */
  outdated: z.literal(true).optional(),
  /** On the entry that an undo writes: the decision taken back, and the one that stands again. */
  undoes: z.string().optional(),
  restores: z.string().optional(),
});

/** The question's set has another name now, its source another path, or its passage another text. */
const moveEntry = stamp.extend({
  type: z.literal('move'),
  question: z.string(),
  set: z.string().optional(),
  file: z.string().optional(),
  now: z
    .object({
      passage: z.string(),
      topic: z.string().optional(),
      answerStart: offset.optional(),
      range: z.object({ line: offset, start: offset, end: offset }).partial(),
      /** The sentences that the question rests on have changed, so its check holds no more. */
      reworded: z.literal(true).optional(),
    })
    .optional(),
});

/** The question is deleted. This outlives its lines, which a merge may bring back. */
const erasureEntry = stamp.extend({ type: z.literal('erasure'), question: z.string() });

const ENTRIES = [questionEntry, decisionEntry, moveEntry, erasureEntry] as const;

export type Wording = z.infer<typeof wording>;
export type QuestionEntry = z.infer<typeof questionEntry>;
export type DecisionEntry = z.infer<typeof decisionEntry>;
export type MoveEntry = z.infer<typeof moveEntry>;
export type Entry = z.infer<(typeof ENTRIES)[number]>;

/** The id of the question that an entry is about. */
export function subjectOf(entry: Entry): string {
  return entry.type === 'question' ? entry.id : entry.question;
}

/** The text of a source that an entry holds, if any. */
export function passageIn(entry: Entry): string | never[] {
  if (entry.type === 'question') return entry.record.passage;
  return (entry.type === 'move' ? entry.now?.passage : undefined) ?? [];
}

/** What every entry starts with. */
export function stampBy(by: string): z.infer<typeof stamp> {
  return { version: LOG_VERSION, id: randomUUID(), at: new Date().toISOString(), by };
}

export type Line =
  | { kind: 'entry'; entry: Entry }
  /** A type of entry that a later release added, and that is safe to pass over. */
  | { kind: 'unknown' }
  | { kind: 'newer'; version: number }
  | { kind: 'broken'; cause: string };

const header = z.object({ version: z.int(), type: z.string().optional() });
const entry = z.compile(z.discriminatedUnion('type', ENTRIES));

export function parseLine(text: string): Line {
  let value: unknown;
  try {
    value = JSON.parse(text);
  } catch {
    return { kind: 'broken', cause: 'it is not whole JSON, as after an interrupted save' };
  }
  const parsed = entry.safeParse(value);
  if (parsed.success) return { kind: 'entry', entry: parsed.data };
  const { version, type } = header.safeParse(value).data ?? {};
  if (version !== undefined && version > LOG_VERSION) return { kind: 'newer', version };
  const isKnown = ENTRIES.some(({ shape }) => shape.type.value === type);
  if (type !== undefined && !isKnown) return { kind: 'unknown' };
  const field = parsed.error.issues[0]?.path.join('.');
  return { kind: 'broken', cause: field ? `its "${field}" is not valid` : 'it is not an entry' };
}
