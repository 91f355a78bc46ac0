import { FEEDBACK } from '../../layouts/gift-text';
import { acceptedAnswers, type Item } from './item';
import { html, passageHtml, xml } from './markup';

const CANVAS_TYPES: Record<Item['kind'], string> = {
  choice: 'multiple_choice_question',
  yesNo: 'true_false_question',
  short: 'short_answer_question',
  essay: 'essay_question',
};

const TYPED =
  '<response_str ident="response1" rcardinality="Single"><render_fib>' +
  '<response_label ident="answer1" rshuffle="No"/></render_fib></response_str>';
const ANY_ANSWER = '<conditionvar><other/></conditionvar>';

/** A question in QTI 1.2, with the fields that Canvas adds to it. */
export function itemXml(item: Item, ident: string): string {
  const { kind, example, question, answer } = item;
  const [options, right] =
    kind === 'yesNo'
      ? [['True', 'False'], answer === 'yes' ? 'True' : 'False']
      : [item.options, answer];
  const idents = options.map((_, at) => `${ident}_${at + 1}`);
  const labels = options.map(
    (text, at) =>
      `<response_label ident="${idents[at]!}">${material(`<p>${html(text)}</p>`)}</response_label>`,
  );
  const accepted =
    kind === 'short' ? acceptedAnswers(item) : idents.filter((_, at) => options[at] === right);
  const feedback = feedbackOf(item);
  return [
    `<item ident="${ident}" title="${xml(example.id)}">`,
    `<itemmetadata>${metadata({
      question_type: CANVAS_TYPES[kind],
      points_possible: '1',
      original_answer_ids: idents.join(','),
      assessment_question_identifierref: `${ident}_bank`,
    })}</itemmetadata>`,
    '<presentation>',
    material(`<p>${html(question)}</p>`),
    labels.length > 0
      ? `<response_lid ident="response1" rcardinality="Single"><render_choice>\n${labels.join('\n')}\n</render_choice></response_lid>`
      : TYPED,
    '</presentation>',
    '<resprocessing>',
    '<outcomes><decvar maxvalue="100" minvalue="0" varname="SCORE" vartype="Decimal"/></outcomes>',
    feedback &&
      `<respcondition continue="Yes">${ANY_ANSWER}<displayfeedback feedbacktype="Response" linkrefid="general_fb"/></respcondition>`,
    `<respcondition continue="No">${kind === 'essay' ? ANY_ANSWER : fullMarksFor(accepted)}</respcondition>`,
    '</resprocessing>',
    feedback &&
      `<itemfeedback ident="general_fb"><flow_mat>${material(feedback)}</flow_mat></itemfeedback>`,
    '</item>\n',
  ]
    .filter(Boolean)
    .join('\n');
}

export function metadata(fields: Record<string, string>): string {
  const entries = Object.entries(fields).map(
    ([label, entry]) =>
      `<qtimetadatafield><fieldlabel>${label}</fieldlabel><fieldentry>${entry}</fieldentry></qtimetadatafield>\n`,
  );
  return `<qtimetadata>\n${entries.join('')}</qtimetadata>`;
}

function material(markup: string): string {
  return `<material><mattext texttype="text/html">${xml(markup)}</mattext></material>`;
}

function fullMarksFor(responses: string[]): string {
  const tests = responses.map((text) => `<varequal respident="response1">${xml(text)}</varequal>`);
  return `<conditionvar>${tests.join('')}</conditionvar><setvar action="Set" varname="SCORE">100</setvar>`;
}

/** What the student sees once the quiz is handed in. */
function feedbackOf({ kind, answer, example }: Item): string {
  const answers = kind === 'essay' && answer ? [answer, ...(example.answers ?? [])] : [];
  const paragraphs = answers.map((text) => FEEDBACK.answer + html(text));
  if (example.explanation) paragraphs.push(FEEDBACK.explanation + html(example.explanation));
  if (example.passage.trim()) paragraphs.push(FEEDBACK.passage + passageHtml(example));
  return paragraphs.map((markup) => `<p>${markup}</p>`).join('');
}
