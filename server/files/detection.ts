import { detect, detectAll } from 'jschardet';

export const WESTERN = 'windows-1252';

/** The rivals of Windows-1252. Those of DOS and old Macs are too like it to be told from it. */
const RIVALS = `windows-1250 windows-1251 windows-1253 windows-1254 windows-1255 windows-1256
  windows-1257 cp874 cp932 cp949 gb18030 big5hkscs euc-jis-2004 koi8-r cp866`.split(/\s+/);

/** A rival that leads by less than this only reflects how little text there is to go by. */
const CLEAR_LEAD = 0.03;

/** UTF-16, UTF-32, UTF-8 with a byte order mark, or ISO-2022, which all show in their form. */
export function markedEncodingOf(sample: Buffer): string | undefined {
  // The detector passes over a text of a few bytes, so a short one is repeated.
  const found = detect(Buffer.alloc(Math.max(sample.length, 64), sample)).encoding?.toLowerCase();
  return found && /^utf-(16|32|8-sig)|2022/.test(found) ? found.replace('-sig', '') : undefined;
}

/** A file is read several times over, and detection takes longer than reading it. */
let last: { bytes: string; rival?: string } | undefined;

/** The encoding that clearly fits better than Windows-1252. Each character of `bytes` is a byte. */
export function rivalOfWestern(bytes: string): string | undefined {
  if (last?.bytes === bytes) return last.rival;
  // A rule of dashes or dots is no evidence.
  const text = bytes.replace(/([\x80-\xff])\1{2,}/g, ' ');
  // A few words of another script are lost among English ones, so they are also judged alone.
  const runs = text.match(/[\x80-\xff]{4,}[@-~]?/g)?.join(' ');
  last = { bytes, rival: rivalIn(text) ?? (runs && rivalIn(runs)) };
  return last.rival;
}

function rivalIn(bytes: string): string | undefined {
  const ranked = detectAll(bytes, { minimumThreshold: 0, detectEncodings: [WESTERN, ...RIVALS] });
  const western = ranked.find(({ encoding }) => encoding?.toLowerCase() === WESTERN);
  const bar = (western?.confidence ?? 0) + CLEAR_LEAD;
  return ranked.find(({ confidence }) => confidence > bar)?.encoding ?? undefined;
}
