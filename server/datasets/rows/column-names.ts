// What datasets call their columns. Names are as `plainName` leaves them, the likeliest first.
const EXPECTED =
  'groundtruth groundtruthanswer referenceanswer expectedanswer expectedoutput expectedresponse';
/** These say that they hold the right answer. Beside one, "answer" is somebody's attempt. */
const GOLD =
  `${EXPECTED} goldanswer goldenanswer correctanswer rightanswer trueanswer idealanswer ` +
  'targetanswer ideal';
const GOLDS = 'groundtruths goldanswers goldenanswers referenceanswers expectedanswers';

export const GOLD_NAMES = `${GOLD} ${GOLDS} reference`.split(' ');

/** The usual names of each part. */
export const NAMES = {
  id: 'id qid questionid exampleid uid idx',
  passage:
    'passage context article paragraph story storysection support fact1 fact para passagetext ' +
    'contexttext readingpassage reading sourcetext summary document background text content ' +
    'passages contexts paragraphs body referencecontexts referencecontext pagecontent chunktext ' +
    'retrievedcontexts retrievalcontext',
  question: 'question questionstem stem questiontext query prompt questions q userinput',
  answer:
    `answer answerkey ${GOLD} answertext correctoption correctchoice correct key correctindex ` +
    'answerindex answeridx solution gold ans label target completion response',
  answers: `answers correctanswers ${GOLDS}`,
  answerStart: 'answerstart answersanswerstart startposition answeroffset',
  options: 'options choices answerchoices answeroptions alternatives candidates endings',
  distractors: 'distractors wronganswers incorrectanswers',
  answerPlace: 'answerplace',
  references: 'references',
  components: 'components',
  format: 'format',
  split: 'split set',
  source: 'source',
  origin: 'origin',
  writer: 'writer',
  explanation: 'explanation',
  reviewer: 'reviewer',
  impossible: 'isimpossible',
};
export type Part = keyof typeof NAMES;

/** Parts that may spread over columns: "Option A", "Option B" and so on. */
export const SERIES: [Part, RegExp][] = [
  [
    'options',
    /^(?:option|opt|op|choice|alternative|ending|answer(?:option|choice))(\d\d?|[a-j]|)$/,
  ],
  ['options', /^(?:answer|ans)?([a-j])$/],
  ['distractors', /^(?:distract[oe]r|(?:wrong|incorrect)(?:answer|option)?)(\d\d?|[a-j]|)$/],
  ['answers', /^answer(\d\d?)$/],
];

/** Names that have their meaning only in each other's company. */
interface Convention {
  /** It holds where a file has one name of each of these lists. */
  signs: string[];
  parts?: Partial<Record<Part, string>>;
  /** What a tested system replied, which is never the answer. */
  replies?: string;
  /** What parts several contexts in one cell. */
  separator?: RegExp;
}

const RETRIEVED = 'retrievedcontexts retrievalcontext';

export const CONVENTIONS: Record<string, Convention> = {
  'a gold answer': { signs: [GOLD], parts: { answer: GOLD } },
  'gold answers': { signs: [GOLDS], replies: 'answer response completion' },
  'a reply beside answers': { signs: ['answers'], replies: 'response completion' },
  'a reply from retrieved text': { signs: [RETRIEVED], replies: 'response' },
  // Elsewhere a reference is a book or a link.
  'a reference beside a reply': {
    signs: ['reference', `userinput response prediction contexts referencecontexts ${RETRIEVED}`],
    parts: { answer: 'reference' },
  },
  ragas: { signs: ['userinput'], parts: { question: 'userinput' }, replies: 'response' },
  "ragas's scores, before version 0.2": {
    signs: ['contexts', 'faithfulness answerrelevancy contextprecision contextutilization'],
    replies: 'answer',
  },
  deepeval: {
    signs: ['input', `actualoutput ${GOLD}`],
    parts: { id: 'id name', question: 'question instruction input' },
    // A bar between spaces is the author's.
    separator: /(?<! )\||\|(?! )/,
  },
  'Alpaca and Dolly': {
    signs: ['instruction', `output response ${GOLD}`],
    parts: {
      passage: 'passage context input',
      question: 'question instruction',
      answer: 'answer output response',
    },
  },
  flashcards: {
    signs: ['front term', 'back definition'],
    parts: { question: 'question front term', answer: 'answer back definition' },
  },
};

/** In a file of chunks, with no questions, these say something else of the text. */
export const NOT_ANSWERS_OF_CHUNKS = 'key label target response correct gold';

/** What an index calls its chunks. Several questions may share one, so it stays a column too. */
export const CHUNK_IDS = 'chunkid nodeid passageid uuid';

/** The answers of test sets, which scripts fill. In these, "nan" is what is left of no answer. */
export const SCRIPTED = `${EXPECTED} ${GOLDS} reference`.split(' ');
