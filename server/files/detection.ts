import iconv from 'iconv-lite';
import { detect, detectAll } from 'jschardet';

export const WESTERN = 'windows-1252';

/** The rivals of Windows-1252. Those of DOS and old Macs are too like it to be told from it. */
const RIVALS = `windows-1250 windows-1254 windows-1257
  cp932 cp949 gb18030 big5hkscs euc-jis-2004`.split(/\s+/);

/** Other alphabets are rivals too where a word has no Latin letter: a lone "à" is not Cyrillic. */
const ALPHABETS = 'windows-1251 windows-1253 windows-1255 windows-1256 cp874 koi8-r cp866'.split(
  ' ',
);
const FOREIGN_WORD = /(?<![a-z])(?:[\x80-\xff]{3}|[\xc0-\xff]{2}(?![a-z]))/i;

/** A rival that leads by less than this only reflects how little text there is to go by. */
const CLEAR_LEAD = 0.03;

/** UTF-16, UTF-32, UTF-8 with a byte order mark, or ISO-2022, which all show in their form. */
export function markedEncodingOf(sample: Buffer): string | undefined {
  // The detector passes over a text of a few bytes, so a short one is repeated.
  const found = detect(Buffer.alloc(Math.max(sample.length, 64), sample)).encoding?.toLowerCase();
  // Under this name the decoder takes the byte order from the mark, or else from the text.
  if (found?.startsWith('utf-16')) return 'utf16';
  return found && /^utf-(32|8-sig)|2022/.test(found) ? found.replace('-sig', '') : undefined;
}

/** A file is read several times over, and detection takes longer than reading it. */
let last: { bytes: string; rival?: string } | undefined;

/** The encoding that clearly fits better than Windows-1252. Each character of `bytes` is a byte. */
export function rivalOfWestern(bytes: string): string | undefined {
  if (last?.bytes === bytes) return last.rival;
  // A rule of dashes or dots is no evidence, nor are French quotes with their fixed spaces.
  const text = bytes.replace(/([\x80-\xff])\1{2,}|«\xa0|\xa0»/g, ' ');
  // A few words of another script are lost among English ones, so they are also judged alone.
  const runs = text.match(/[\x80-\xff]{4,}[@-~]?/g)?.join(' ');
  last = { bytes, rival: rivalIn(text) ?? (runs && rivalIn(runs)) };
  return last.rival;
}

function rivalIn(bytes: string): string | undefined {
  const detectEncodings = [WESTERN, ...RIVALS, ...(FOREIGN_WORD.test(bytes) ? ALPHABETS : [])];
  const ranked = detectAll(bytes, { minimumThreshold: 0, detectEncodings });
  const western = ranked.find(({ encoding }) => encoding?.toLowerCase() === WESTERN);
  const bar = (western?.confidence ?? 0) + CLEAR_LEAD;
  const rival = ranked.find(({ confidence }) => confidence > bar)?.encoding ?? undefined;
  const textIn = (encoding: string): string => iconv.decode(Buffer.from(bytes, 'latin1'), encoding);
  // Many accents stand in the same places in the encodings of Central Europe.
  return rival && iconv.encodingExists(rival) && textIn(rival) === textIn(WESTERN)
    ? undefined
    : rival;
}
