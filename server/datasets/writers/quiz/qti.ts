import { createHash } from 'node:crypto';
import type { Examples, Writing } from '../writer';
import { itemsOf } from './item';
import { xml } from './markup';
import { itemXml, metadata } from './qti-item';

const DECLARATION = '<?xml version="1.0" encoding="UTF-8"?>\n';

interface Quiz {
  ident: string;
  title: string;
  points: number;
}

/** A Canvas quiz: a zip of a manifest, the quiz's settings and its questions. */
export async function* qtiPackage(
  examples: Examples,
  writing: Writing,
): AsyncGenerator<Uint8Array> {
  const quiz = await outlineOf(examples, writing.aside());
  const { ident } = quiz;
  yield* zipped({
    'imsmanifest.xml': [manifestXml(quiz)],
    [`${ident}/assessment_meta.xml`]: [settingsXml(quiz)],
    [`${ident}/${ident}.xml`]: questionsXml(quiz, examples, writing),
  });
}

/** Canvas may overwrite a quiz that has the same identifier, so that comes from all of its content. */
async function outlineOf(examples: Examples, writing: Writing): Promise<Quiz> {
  const title = xml(writing.settings.title);
  const hash = createHash('sha256').update(title);
  let points = 0;
  for await (const item of itemsOf(examples, writing)) hash.update(itemXml(item, `${++points}`));
  return { ident: `uqg_${hash.digest('hex').slice(0, 32)}`, title, points };
}

async function* questionsXml(
  { ident, title }: Quiz,
  examples: Examples,
  writing: Writing,
): AsyncGenerator<string> {
  yield `${DECLARATION}<questestinterop xmlns="http://www.imsglobal.org/xsd/ims_qtiasiv1p2">
<assessment ident="${ident}" title="${title}">
${metadata({ cc_maxattempts: '1' })}
<section ident="root_section">\n`;
  for await (const item of itemsOf(examples, writing)) {
    const answers = item.kind === 'short' || item.kind === 'essay' ? [] : (['answers'] as const);
    writing.wrote(item.example, ['references', 'split', 'columns', ...answers]);
    yield itemXml(item, `${ident}_${writing.rows}`);
  }
  yield '</section>\n</assessment>\n</questestinterop>\n';
}

function manifestXml({ ident }: Quiz): string {
  return `${DECLARATION}<manifest identifier="${ident}_manifest" xmlns="http://www.imsglobal.org/xsd/imsccv1p1/imscp_v1p1">
  <metadata>
    <schema>IMS Content</schema>
    <schemaversion>1.1.3</schemaversion>
  </metadata>
  <organizations/>
  <resources>
    <resource identifier="${ident}" type="imsqti_xmlv1p2">
      <file href="${ident}/${ident}.xml"/>
      <dependency identifierref="${ident}_settings"/>
    </resource>
    <resource identifier="${ident}_settings" type="associatedcontent/imscc_xmlv1p1/learning-application-resource" href="${ident}/assessment_meta.xml">
      <file href="${ident}/assessment_meta.xml"/>
    </resource>
  </resources>
</manifest>
`;
}

/** The options are shuffled already, and "all of the above" must stay where it is. */
function settingsXml({ ident, title, points }: Quiz): string {
  return `${DECLARATION}<quiz identifier="${ident}" xmlns="http://canvas.instructure.com/xsd/cccv1p0">
  <title>${title}</title>
  <shuffle_answers>false</shuffle_answers>
  <scoring_policy>keep_highest</scoring_policy>
  <quiz_type>assignment</quiz_type>
  <points_possible>${points.toFixed(1)}</points_possible>
  <show_correct_answers>true</show_correct_answers>
  <allowed_attempts>1</allowed_attempts>
  <available>false</available>
</quiz>
`;
}

async function* zipped(
  files: Record<string, Iterable<string> | AsyncIterable<string>>,
): AsyncGenerator<Uint8Array> {
  const { Zip, ZipDeflate } = await import('fflate');
  const packed: Uint8Array[] = [];
  const zip = new Zip((error, bytes) => {
    if (error) throw error;
    packed.push(bytes);
  });
  for (const [name, pieces] of Object.entries(files)) {
    const file = new ZipDeflate(name);
    // A fixed date makes the same quiz the same bytes.
    file.mtime = new Date(2000, 0);
    zip.add(file);
    for await (const piece of pieces) {
      file.push(Buffer.from(piece));
      yield* packed.splice(0);
    }
    file.push(new Uint8Array(), true);
  }
  zip.end();
  yield* packed;
}
