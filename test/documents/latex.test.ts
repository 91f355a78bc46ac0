import { expect, test } from 'vitest';
import { passagesOf } from '../../server/documents/passages';
import { originalsIn, textsIn, topicsIn } from './texts';

const tex = String.raw;

test.each([
  [tex`It is \emph{old}~\citep[p.~2]{a,b}\footnote{Or {not}.}.\label{x} % a draft`, 'It is old.'],
  [
    tex`It cost \$5, \pounds 3 \& 4\% in 1820--25---then \textit{caf\'e}s, \c{c}a and Stra\ss e.`,
    'It cost $5, £3 & 4% in 1820–25—then cafés, ça and Straße.',
  ],
  [
    tex`It is $3 \times 10^{-8}$ m$^2$ of CO$_2$ at $20^\circ$C, or $2\frac12$ and $\sqrt{a+b}$.`,
    'It is 3 × 10^-8 m^2 of CO2 at 20°C, or 2 1/2 and √(a+b).',
  ],
  [tex`It is $\int_0^1 x\,dx$ deep.`, tex`It is $\int_0^1 x\,dx$ deep.`],
  [
    tex`It is \SI{4.5}{\kilo\metre\per\hour}, \qtyrange{1}{2}{\percent} or \num{2e6}.`,
    'It is 4.5 km/h, 1 to 2% or 2 × 10^6.',
  ],
  [
    tex`\newcommand{\n}{nine}\newcommand\of[2][rye]{#2 sacks of #1}It has \of{\n} and \of[oats]{2}.`,
    'It has nine sacks of rye and 2 sacks of oats.',
  ],
  [tex`Figure~\ref{fig:a} shows it (see Table~\ref{t}).`, 'The figure shows it.'],
  [
    tex`Run \verb|a_%{| or ({\tt --all}) at \href{http://a.b/%20}{the \textcolor{red}{mill}}.`,
    'Run a_%{ or (--all) at the mill.',
  ],
  [
    tex`It is \[ a + b \] wide.\iffalse Not so.\fi\begin{verbatim}}\end{verbatim}`,
    'It is a + b wide.',
  ],
  [
    tex`Bring: \begin{description}\item[Rye] dark \item oats\end{description}`,
    'Bring: Rye: dark. oats.',
  ],
  [
    tex`As in \cite{a}, it is $\sim 40$ by \eqref{b}.`,
    'As in [a cited work], it is ~40 by the equation.',
  ],
  [
    tex`\begin{table}\caption{Prices}\begin{tabular}{ll}Grain & Price \\ Rye & 3\end{tabular}\end{table}`,
    'Prices. Grain: Rye, Price: 3.',
  ],
  [tex`\def\a{x\a}It is \a{} long.`, 'It is x long.'],
  [
    tex`\begin{tabular}{l|l|r}\toprule Mill & Part & Feet \\ \midrule \multirow{2}{*}{Old} & Wheel & 9 \\ \cmidrule(lr){2-3}
     & Race & 80 \\[2pt] New & \multicolumn{2}{c}{unknown} \\ \bottomrule \end{tabular}`,
    'Mill: Old, Part: Wheel, Feet: 9. Mill: Old, Part: Race, Feet: 80. Mill: New, Part and Feet: unknown.',
  ],
])('%s', (source, expected) => {
  expect(textsIn('latex', source)).toEqual([expected]);
});

const PAPER = tex`\documentclass{book}\title{Mills}\author{Ann}
\begin{document}\maketitle
\section*{Wheels}\label{w}
\textbf{It} turns
% A comment parts nothing.
and \emph{creaks.}

\begin{equation} a = b \end{equation}

\subsection[B]{Buckets}
They fill.
\begin{thebibliography}{9}\bibitem{a} A deed.\end{thebibliography}
\end{document}
Notes to self.`;

test('a document gives its body, under its headings and with its ranges', () => {
  expect(textsIn('latex', PAPER)).toEqual(['It turns and creaks.', 'They fill.']);
  expect(topicsIn('latex', PAPER)).toEqual(['Mills: Wheels', 'Mills: Wheels: Buckets']);
  expect(originalsIn('latex', PAPER)[0]).toMatch(/^\\textbf\{It\}.*creaks\.\}$/s);
});

test('what it does not hold is named', () => {
  const warnings: string[] = [];
  passagesOf(tex`\input{wheels} It is \mill{} old.`, {
    layout: 'latex',
    warn: (message) => warnings.push(message),
  });
  expect(warnings).toEqual([
    expect.stringMatching(/includes.*wheels/),
    expect.stringMatching(/not defined.*\\mill/),
  ]);
});

test('commands that multiply without end are refused', () => {
  expect(() => textsIn('latex', tex`\def\a#1{\a{#1#1}}\a{${'rye '.repeat(99)}}`)).toThrow(
    /5,000,000/,
  );
});
