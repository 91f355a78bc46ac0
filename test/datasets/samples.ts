import { parquetWriteBuffer } from 'hyparquet-writer';
import type { Example } from '../../server/records/example';
import { CAFE, type Content, jsonLines, xlsxOf } from './files';

/** A layout's files, of which the first is opened, and the one record that they hold. */
interface Sample {
  files: Record<string, Content>;
  expected: Partial<Example>;
}

const [WHEN, SEATS, OPEN] = ['When did it open?', 'How many does it seat?', 'is it on mill lane'];
const [OPTIONS, LABELS] = [
  ['ten', 'forty', 'six', 'two'],
  ['A', 'B', 'C', 'D'],
];
const INLINE = '(A) ten (B) forty (C) six (D) two';

const span: Partial<Example> = {
  format: 'extractive',
  passage: CAFE,
  question: WHEN,
  answer: '1974',
  answerStart: 32,
};
const choice: Partial<Example> = {
  format: 'multichoice',
  passage: CAFE,
  question: SEATS,
  answer: 'forty',
  distractors: ['ten', 'six', 'two'],
};
const bareChoice = { ...choice, passage: '' };
const yes: Partial<Example> = { format: 'boolean', passage: CAFE, question: OPEN, answer: 'yes' };
const free: Partial<Example> = {
  format: 'abstractive',
  passage: CAFE,
  question: WHEN,
  answer: 'In 1974',
  answers: ['Long ago'],
};

const one = (name: string, content: Content, expected: Partial<Example>): Sample => ({
  files: { [name]: content },
  expected,
});
const row = (fields: object, expected: Partial<Example>) =>
  one('rows.jsonl', jsonLines(fields), expected);
const json = (value: object, expected: Partial<Example>) =>
  one('rows.json', JSON.stringify(value, null, 1), expected);
const choices = OPTIONS.map((text, at) => ({ text, label: LABELS[at] }));
const parquet = (fields: object) =>
  new Uint8Array(
    parquetWriteBuffer({
      columnData: Object.entries(fields).map(([name, value]) => ({ name, data: [value] })),
    }),
  );

export const SAMPLES: Record<string, Sample> = {
  SQuAD: json(
    {
      data: [
        {
          title: 'Mills',
          paragraphs: [
            {
              qas: [{ id: 'q1', question: WHEN, answers: [{ text: '1974', answer_start: 32 }] }],
              context: CAFE,
            },
          ],
        },
      ],
      version: '1.1',
    },
    { ...span, id: 'q1' },
  ),
  'SQuAD from Hugging Face': row(
    {
      context: CAFE,
      question: WHEN,
      answers: { text: ['1974', 'in 1974'], answer_start: [32, 29] },
    },
    { ...span, answers: ['in 1974'] },
  ),
  'SQuAD from Hugging Face as CSV': one(
    'rows.csv',
    `context,question,answers\n${CAFE},${WHEN},"{'text': array(['1974'], dtype=object), 'answer_start': array([32], dtype=int32)}"\n`,
    span,
  ),
  'the Hugging Face viewer': json(
    { features: [], rows: [{ row_idx: 0, row: { context: CAFE, question: WHEN, answer: 1974 } }] },
    span,
  ),
  Parquet: one('rows.parquet', parquet({ context: CAFE, question: WHEN, answer: 1974n }), span),
  'context and qas': json([{ context: CAFE, qas: [{ question: WHEN, answer: '1974' }] }], span),
  'pandas columns': json({ story: { 0: CAFE }, query: { 0: WHEN }, answer: { 0: '1974' } }, span),
  MRQA: one(
    'rows.jsonl',
    jsonLines(
      { header: { dataset: 'x' } },
      {
        context: CAFE,
        qas: [
          {
            qid: 'q1',
            question: WHEN,
            answers: ['1974'],
            detected_answers: [{ text: '1974', char_spans: [[32, 35]] }],
          },
        ],
      },
    ),
    { ...span, id: 'q1' },
  ),
  RACE: one(
    '7.txt',
    JSON.stringify({
      answers: ['B'],
      options: [OPTIONS],
      questions: [SEATS],
      article: CAFE,
      id: 'high7.txt',
    }),
    { ...choice, id: 'high7.txt-1' },
  ),
  'RACE from Hugging Face as CSV': one(
    'rows.csv',
    `article,answer,question,options\n${CAFE},B,${SEATS},['ten' 'forty' 'six' 'two']\n`,
    choice,
  ),
  MCTest: {
    files: {
      'mc.dev.tsv': `mc.0\tAuthor: 1\t${CAFE.replace(' opened', '\\newlineopened')}\tone: ${SEATS}\t${OPTIONS.join('\t')}\n`,
      'mc.dev.ans': 'B\n',
    },
    expected: { ...choice, id: 'mc.0-1', split: 'dev' },
  },
  OpenBookQA: row({ question: { stem: SEATS, choices }, fact1: CAFE, answerKey: 'B' }, choice),
  'OpenBookQA as TSV': one(
    'rows.tsv',
    `ID\tQuestion Stem\tChoices\tAnswer Key\n1\t${SEATS}\t${INLINE}\tB\n`,
    bareChoice,
  ),
  'ARC with retrieved text': row(
    {
      question: { stem: SEATS, choices: choices.map((option) => ({ ...option, para: CAFE })) },
      answerKey: 'B',
    },
    choice,
  ),
  'ARC as CSV': one(
    'rows.csv',
    `questionID,AnswerKey,question\nx,B,${SEATS} ${INLINE}\n`,
    bareChoice,
  ),
  'ARC from Hugging Face': row(
    { question: SEATS, choices: { text: OPTIONS, label: ['1', '2', '3', '4'] }, answerKey: '2' },
    bareChoice,
  ),
  BoolQ: row({ question: OPEN, title: 'Mills', answer: true, passage: CAFE }, yes),
  'SuperGLUE from Hugging Face': row({ question: OPEN, passage: CAFE, idx: 0, label: 1 }, yes),
  NarrativeQA: {
    files: {
      'qaps.csv': `document_id,set,question,answer1,answer2,question_tokenized\nd1,valid,${WHEN},In 1974,Long ago,x\n`,
      'third_party/wikipedia/summaries.csv': `document_id,set,summary,summary_tokenized\nd1,valid, ${CAFE},x\n`,
    },
    expected: { ...free, split: 'dev' },
  },
  'NarrativeQA from Hugging Face': row(
    {
      document: { summary: { text: CAFE }, text: 'The whole book.' },
      question: { text: WHEN },
      answers: [{ text: 'In 1974' }, { text: 'Long ago' }],
    },
    free,
  ),
  FairytaleQA: {
    files: {
      'questions/val/mill-questions.csv': `question_id,cor_section,question,answer1,answer2,answer4\n3,"1, 2",${WHEN},In 1974,,Long ago\n`,
      'section-stories/val/mill-story.csv': `section,text\n1,Once there was a mill.\n2.0,${CAFE}\n`,
    },
    expected: { ...free, id: 'mill-3', passage: `Once there was a mill.\n${CAFE}` },
  },
  UnifiedQA: one('rows.tsv', `${SEATS} \\n ${INLINE} \\n ${CAFE}\tforty\n`, choice),
  MMLU: one('rows.csv', `${SEATS},${OPTIONS.join()},B\n`, bareChoice),
  SciQ: row(
    {
      question: SEATS,
      distractor3: 'two',
      distractor1: 'ten',
      distractor2: 'six',
      correct_answer: 'forty',
      support: CAFE,
    },
    choice,
  ),
  'options as columns': one(
    'rows.csv',
    `Text,Question,A,B,C,D,Correct\n${CAFE},${SEATS},${OPTIONS.join()},b\n`,
    choice,
  ),
  'numbered answers and a key': one(
    'rows.csv',
    `question,answer 1,answer 2,answer 3,answer 4,key\n${SEATS},${OPTIONS.join()},Forty\n`,
    bareChoice,
  ),
  'options in one cell': one(
    'rows.csv',
    `question,options,answer\n${SEATS},A. ten | B. forty | C. six | D. two,B. forty\n`,
    bareChoice,
  ),
  xlsx: one(
    'rows.xlsx',
    xlsxOf({
      Quiz: [['Unit 2'], [], ['Passage', null, 'Question', 'Answer'], [CAFE, null, WHEN, 1974]],
    }),
    span,
  ),
  'GIFT multiple choice': one(
    'quiz.txt',
    `// Unit 2\n::q1::[html]<p>${SEATS}</p> {\n~ten#No.\n=forty\n~%0%six\n~two\n}\n`,
    { ...bareChoice, id: 'q1' },
  ),
  'GIFT under a description': one(
    'quiz.gift',
    `$CATEGORY: mills\n\n${CAFE}\n\n${WHEN} {#1974:0}\n`,
    span,
  ),
  'GIFT true or false': one('quiz.gift', `${OPEN} {T####${CAFE}}\n`, yes),
  'GIFT missing word': one('quiz.gift', 'It seats {~ten =forty ~six ~two} people.\n', {
    ...bareChoice,
    question: 'It seats _____ people.',
  }),
};
