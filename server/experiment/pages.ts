import { join } from 'node:path';
import { escapeUTF8 } from 'entities';
import { replaceFile } from '../system/atomic';
import { svgOf } from './plot';
import type { Report } from './report';
import { type Section, sectionsOf } from './sections';

const TITLE = 'Strategies compared';
const STYLE = `
  :root { color-scheme: light dark; font: 15px/1.5 system-ui, sans-serif }
  body { max-width: 60rem; margin: 2rem auto; padding: 0 1rem }
  table { border-collapse: collapse; font-variant-numeric: tabular-nums }
  th, td { padding: 0.2rem 0.8rem; text-align: left; border-bottom: 1px solid #8884 }
  svg { max-width: 100% }`;

/** Writes the report as JSON, as Markdown with its plots, and as one page. Returns the Markdown's path. */
export async function writeReport(folder: string, report: Report): Promise<string> {
  const sections = sectionsOf(report);
  const plots = sections.flatMap((section) => section.plots ?? []);
  const files = {
    ...Object.fromEntries(plots.map((plot) => [`${plot.name}.svg`, svgOf(plot)])),
    'report.json': `${JSON.stringify(report, null, 2)}\n`,
    'report.html': htmlOf(sections),
    'report.md': markdownOf(sections),
  };
  for (const [name, text] of Object.entries(files)) await replaceFile(join(folder, name), text);
  return join(folder, 'report.md');
}

function markdownOf(sections: Section[]): string {
  const escaped = (text: string): string =>
    text.replace(/[\\`*[\]<>|&~]|\b_|_\b|:(?=\/\/)/g, '\\$&');
  const row = (cells: string[]): string => `| ${cells.map(escaped).join(' | ')} |`;
  const tableOf = ([header, ...rows]: string[][]): string =>
    [header!, header!.map(() => '---'), ...rows].map(row).join('\n');
  const blocks = sections.flatMap(({ title, text, table, plots = [] }) => [
    `## ${title}`,
    escaped(text),
    ...(table ? [tableOf(table)] : []),
    ...plots.map((plot) => `![${escaped(plot.title)}](${plot.name}.svg)`),
  ]);
  return `${[`# ${TITLE}`, ...blocks].join('\n\n')}\n`;
}

function htmlOf(sections: Section[]): string {
  const tag = (name: string, text: string): string => `<${name}>${escapeUTF8(text)}</${name}>`;
  const row = (cells: string[], at: number): string =>
    `<tr>${cells.map((cell) => tag(at === 0 ? 'th' : 'td', cell)).join('')}</tr>`;
  return [
    '<!doctype html><html lang="en"><meta charset="utf-8">',
    `<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">`,
    `${tag('title', TITLE)}<style>${STYLE}</style><main>${tag('h1', TITLE)}`,
    ...sections.flatMap(({ title, text, table, plots = [] }) => [
      tag('h2', title),
      tag('p', text),
      ...(table ? ['<table>', ...table.map(row), '</table>'] : []),
      ...plots.map(svgOf),
    ]),
    '</main></html>\n',
  ].join('\n');
}
