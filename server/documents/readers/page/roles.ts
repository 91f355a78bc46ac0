// What each element of a web page is to someone who reads it for its text.

export type Attributes = Record<string, string | undefined>;

export type Role =
  /** Left out, with all that it holds. */
  | 'furniture'
  /** The same, but it parts the paragraphs around it. */
  | 'gap'
  /** Around the content of a site's every page, unless it is inside that content. */
  | 'margin'
  | 'main'
  | 'article'
  | 'aside'
  | 'block'
  | 'heading'
  | 'list'
  | 'item'
  | 'term'
  | 'table'
  | 'caption'
  | 'row'
  | 'cell'
  | 'break'
  | 'raised'
  | 'lowered'
  | 'link'
  | 'code'
  | 'formula'
  /** A picture of a formula, whose description is the formula. */
  | 'picture'
  | 'quotation'
  | 'inline';

function table(names: Partial<Record<Role, string>>): Map<string, Role> {
  return new Map(
    Object.entries(names).flatMap(([role, all]) =>
      all.split(/\s+/).map((name): [string, Role] => [name, role as Role]),
    ),
  );
}

const BY_NAME = table({
  furniture: `script style template noscript svg canvas iframe object audio video button select
    textarea del s strike rt rp annotation cnx-pi`,
  gap: 'pre nav dialog hr',
  margin: 'header footer aside',
  main: 'main',
  article: 'article',
  aside: 'blockquote',
  block: `html head body p div section address center details summary dl dd figure figcaption form
    fieldset legend hgroup thead tbody tfoot`,
  heading: 'title h1 h2 h3 h4 h5 h6',
  list: 'ul ol menu',
  item: 'li',
  term: 'dt',
  table: 'table',
  caption: 'caption',
  row: 'tr',
  cell: 'td th',
  break: 'br',
  raised: 'sup',
  lowered: 'sub',
  link: 'a',
  code: 'code kbd samp tt',
  quotation: 'q',
});

/** By class, ARIA role or `data-type`, as Wikipedia, Sphinx, pandoc, Word and others write them. */
const BY_LABEL = table({
  furniture: `sr-only visually-hidden screen-reader-text d-none headerlink hash-link skip-link
    mw-editsection mw-jump-link noprint doc-noteref doc-backlink footnote-ref footnote-reference
    footnote-number msofootnotereference msoendnotereference viewcode-link katex-html`,
  gap: `navigation banner contentinfo search menu menubar tablist navbar navbox breadcrumb breadcrumbs
    pagination toc toctree-wrapper table-of-contents doc-toc sphinxsidebar hatnote catlinks
    printfooter cookie-banner cookie-consent cookie-notice footnotes footnote-list footnote-refs
    doc-footnote doc-endnotes msofootnotetext msoendnotetext reflist doc-bibliography
    admonition-title callout-title markdown-alert-title`,
  margin: 'header footer sidebar complementary',
  aside: 'note abstract admonition callout',
  formula: 'math equation',
});

const HIDING =
  /(?:^|;)\s*(?:display\s*:\s*none|visibility\s*:\s*hidden|text-dec[^;]*line-through)/i;

export function isBlock(name: string): boolean {
  const role = BY_NAME.get(name) ?? 'inline';
  return /^(?:gap|margin|main|article|aside|block|heading|list|item|term|table|caption|row|cell)$/.test(
    role,
  );
}

export function roleOf(name: string, attributes: Attributes): Role {
  const own = BY_NAME.get(name) ?? 'inline';
  // Scripts hide the whole page until it has loaded.
  if (name === 'html' || name === 'body') return own;
  const { style = '', class: classes = '', role = '', 'data-type': type = '', id } = attributes;
  if (name === 'img' && /math|latex|equation/.test(classes)) return 'picture';
  // A reader opens a tab or a folded section with a click.
  if (role === 'tabpanel' || attributes.hidden === 'until-found') return own;
  if ('hidden' in attributes || attributes['aria-hidden'] === 'true' || HIDING.test(style))
    return 'furniture';
  if (own === 'furniture' || own === 'main') return own;
  if (role === 'main') return role;
  if (type === 'newline') return 'break';
  if (type === 'title' && name === 'div') return 'gap';
  if (classes || role || type || id) {
    // The id of a heading or a section is made of its words, and does not say what it is.
    const labels = `${classes} ${role} ${type} ${name === 'div' && !classes.includes('section') ? (id ?? '') : ''}`;
    const labelled = labels
      .toLowerCase()
      .split(/\s+/)
      .flatMap((label) => BY_LABEL.get(label) ?? [])
      // A table's first row may have the class "header".
      .find((found) => name === 'div' || !['margin', 'aside'].includes(found));
    if (labelled && (labelled !== 'formula' || name === 'div' || name === 'span'))
      return labelled === 'gap' && !isBlock(name) ? 'furniture' : labelled;
  }
  const height = /vertical-align\s*:\s*(super|sub)/i.exec(style)?.[1]?.toLowerCase();
  if (height && own === 'inline') return height === 'sub' ? 'lowered' : 'raised';
  return own === 'link' && attributes.href === undefined ? 'inline' : own;
}
