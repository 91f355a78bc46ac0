import type { VNode } from 'preact';
import { useEffect, useRef, useState } from 'preact/hooks';
import Plot from 'uplot';
import 'uplot/dist/uPlot.min.css';

export interface Line {
  label: string;
  /** A variable of the editor's theme. */
  colour: string;
  values: (number | null)[];
  dotted?: boolean;
}

interface Props {
  /** What the chart shows, in words, for a reader who cannot see it. */
  description: string;
  steps: number[];
  lines: Line[];
  height: number;
}

const short = (value: number): string => String(Number(value.toPrecision(3)));

/** Lines over a run's steps. A canvas takes no colours from a style sheet, so it looks them up. */
export function Chart({ description, steps, lines, height }: Props): VNode {
  const frame = useRef<HTMLDivElement>(null);
  const plot = useRef<Plot>();
  const [theme, setTheme] = useState(0);

  useEffect(() => {
    const element = frame.current!;
    const themed = (name: string) => (): string => getComputedStyle(element).getPropertyValue(name);
    const grid = { stroke: themed('--grid'), width: 1 };
    const axis = { stroke: themed('--vscode-foreground'), grid, ticks: grid };
    const chart = new Plot(
      {
        width: element.clientWidth,
        height,
        scales: { x: { time: false } },
        cursor: { drag: { x: false }, y: false },
        axes: [
          {
            ...axis,
            size: 30,
            incrs: [1, 10, 100, 1e3, 1e4, 1e5].flatMap((unit) => [unit, 2 * unit, 5 * unit]),
          },
          { ...axis, size: 56, values: (_, ticks) => ticks.map(short) },
        ],
        series: [
          { label: 'Step' },
          ...lines.map(({ label, colour, dotted }): Plot.Series => ({
            label,
            stroke: themed(colour),
            width: 1.5,
            spanGaps: true,
            dash: dotted ? [5, 4] : undefined,
            points: { show: dotted, size: 7, fill: themed(colour) },
            value: (_, value: number | null) => (value === null ? '--' : short(value)),
          })),
        ],
      },
      [[], ...lines.map(() => [])],
      element,
    );
    plot.current = chart;
    const sizes = new ResizeObserver(() => chart.setSize({ width: element.clientWidth, height }));
    sizes.observe(element);
    const themes = new MutationObserver(() => setTheme((count) => count + 1));
    themes.observe(document.documentElement, { attributeFilter: ['style'] });
    return () => {
      sizes.disconnect();
      themes.disconnect();
      chart.destroy();
    };
  }, [height, lines.length, theme]);

  useEffect(() => {
    plot.current!.setData([steps, ...lines.map(({ values }) => values)]);
  }, [steps, lines, theme]);

  return <div ref={frame} class="chart" role="img" aria-label={description} />;
}
