import { escapeUTF8 } from 'entities';

export interface Plot {
  /** Its file's name, without `.svg`. */
  name: string;
  title: string;
  stages: string[];
  lines: { label: string; values: number[] }[];
}

const [WIDTH, HEIGHT] = [680, 320];
const AREA = { left: 60, right: 520, top: 40, bottom: 250 };
/** Okabe and Ito's colours, which colour-blind readers can tell apart. Every other line is dashed. */
const COLOURS = ['#0072b2', '#d55e00', '#009e73', '#cc79a7', '#e69f00', '#56b4e9', '#000000'];

/** A line chart that stands alone, on its own white ground. */
export function svgOf({ title, stages, lines }: Plot): string {
  const most = Math.max(1, ...lines.flatMap(({ values }) => values));
  const step = [0.25, 0.5, 1, 2, 5, 10, 20].find((size) => most / size <= 6)!;
  const ticks = Math.ceil(most / step);
  const x = (stage: number): number =>
    Math.round(AREA.left + ((AREA.right - AREA.left) * stage) / (stages.length - 1));
  const y = (value: number): number =>
    Math.round(AREA.bottom - ((AREA.bottom - AREA.top) * value) / (ticks * step));
  const text = (words: string, left: number, top: number, more = ''): string =>
    `<text transform="translate(${left} ${top})${more}" text-anchor="end">${escapeUTF8(words)}</text>`;

  const grid = Array.from({ length: ticks + 1 }, (_, tick) => tick * step).flatMap((value) => [
    `<path d="M${AREA.left} ${y(value)}H${AREA.right}" stroke="#ddd"/>`,
    text(String(value), AREA.left - 8, y(value) + 4),
  ]);
  const axis = stages.map((name, stage) =>
    text(name, x(stage) + 8, AREA.bottom + 16, ' rotate(-25)'),
  );
  const drawn = lines.flatMap(({ label, values }, at) => {
    const pen = `fill="none" stroke="${COLOURS[at]!}" stroke-width="2" stroke-dasharray="${at % 2 ? '6 3' : 'none'}"`;
    const points = values.map((value, stage) => `${x(stage)},${y(value)}`).join(' ');
    const key = AREA.top + 20 * at;
    return [
      `<polyline points="${points}" ${pen}/>`,
      `<path d="M${AREA.right + 20} ${key}h24" ${pen}/>`,
      `<text x="${AREA.right + 52}" y="${key + 4}">${escapeUTF8(label)}</text>`,
    ];
  });
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 ${WIDTH} ${HEIGHT}" width="${WIDTH}" role="img" font-family="sans-serif" font-size="12">`,
    `<title>${escapeUTF8(title)}</title><rect width="100%" height="100%" fill="#fff"/>`,
    `<text x="${AREA.left}" y="22" font-weight="bold">${escapeUTF8(title)}</text>`,
    ...grid,
    ...axis,
    ...drawn,
    '</svg>\n',
  ].join('\n');
}
