// What LaTeX's common commands and environments are to a reader of the text.

export const HEADINGS = [
  'title',
  'part',
  'chapter',
  'section',
  'subsection',
  'subsubsection',
  'paragraph',
];

function counts(...lists: string[]): Map<string, number> {
  return new Map(
    lists.flatMap((list, count) => list.split(/\s+/).map((name) => [name, count] as const)),
  );
}

/** Commands that print nothing of the text, by how many arguments go with them. */
export const UNPRINTED = counts(
  `maketitle tableofcontents listoffigures listoftables printbibliography printindex makeindex appendix
  frontmatter mainmatter backmatter centering raggedright raggedleft noindent indent newpage clearpage
  cleardoublepage pagebreak nopagebreak smallskip medskip bigskip vfill hline toprule midrule bottomrule
  endhead endfirsthead endfoot endlastfoot addlinespace tiny scriptsize footnotesize small normalsize
  large Large LARGE huge Huge em it bf tt sc sf rm sl itshape bfseries ttfamily scshape sffamily
  rmfamily normalfont selectfont protect relax xspace footnotemark pause titlepage sloppy qed fi else
  makeatletter makeatother allowbreak nobreak`,
  `label index footnote footnotetext endnote marginpar sidenote thanks todo sout st xout author date
  institute affiliation email keywords subtitle framesubtitle includegraphics includepdf lstinputlisting
  verbatiminput bibliography bibliographystyle usepackage documentclass vspace hspace phantom hphantom
  vphantom color rowcolor cellcolor pagestyle thispagestyle pagenumbering cline textcolor colorbox
  scalebox rotatebox raisebox parbox foreignlanguage selectlanguage hypertarget hyperlink captionsetup
  lstset hypersetup graphicspath newcounter stepcounter markright nocite linespread captionof`,
  `setlength addtolength setcounter addtocounter rule resizebox fontsize markboth let inputminted
  newtheorem addtocontents`,
  'addcontentsline definecolor newenvironment renewenvironment',
);

/** Environments whose first arguments are no text, by how many. */
export const SETTINGS = counts(
  'center',
  'tabular longtable tabu supertabular minipage multicols subfigure subtable column spacing otherlanguage block alertblock exampleblock adjustbox',
  'tabular* tabularx tabulary wrapfigure wraptable list adjustwidth',
);

export const LIST =
  /^(?:itemize|enumerate|description|list|compact(?:item|enum|desc)|questions|parts)\*?$/;
export const TABLE = /^(?:tabular[*xy]?|longtable|tabu|supertabular)$/;
export const CITATION = /^(?:[a-z]*cite[a-z]*)\*?$/i;
export const REFERENCE = /^(?:[cCv]|eq|auto|page|name)?ref\*?$/;
