/** Black on white for a photocopier, on A4 or Letter. An empty header displaces the browser's own. */
export const PRINT_STYLE = `
@page {
  margin: 18mm 20mm;
  @top-center { content: ""; }
  @bottom-center { content: counter(page) " / " counter(pages); font: 9pt sans-serif; }
}
* { box-sizing: border-box; }
body {
  max-width: 175mm; margin: 0 auto; color: #000; background: #fff; overflow-wrap: anywhere;
  font: 11pt/1.4 Georgia, "Times New Roman", serif; font-variant-numeric: lining-nums;
}
@media screen { body { padding: 12mm 5mm; } }
header { margin-bottom: 6mm; padding-bottom: 3mm; border-bottom: 1.5pt solid; }
h1 { margin: 0; font-size: 18pt; line-height: 1.2; }
p { margin: 0; }
.blanks { display: flex; gap: 2mm; margin: 7mm 0 2mm; white-space: nowrap; }
.blanks span { flex: 1; margin-right: 3mm; border-bottom: 0.5pt solid; }
.blanks span:first-child { flex: 3; }
.blanks span:last-child { flex: 0 0 12mm; margin: 0; }
.item { display: flex; gap: 2.5mm; margin-bottom: 5.5mm; break-inside: avoid; }
.item > :first-child { flex: none; min-width: 8mm; text-align: right; }
.item > div { flex: 1; min-width: 0; }
.options { display: grid; gap: 1.2mm 6mm; margin: 1.8mm 0 0; padding: 0; list-style: none; }
.options.brief { grid-template-columns: repeat(4, 1fr); }
.options li { display: flex; gap: 2mm; }
.mark {
  flex: none; width: 5.2mm; height: 5.2mm; border: 0.6pt solid; border-radius: 50%;
  font: 8.5pt/5mm sans-serif; text-align: center;
}
.line { height: 8.5mm; border-bottom: 0.5pt solid #555; }
.short .line { width: 60%; }
blockquote { margin: 1mm 0 0; padding-left: 3mm; border-left: 1pt solid #777; font-size: 9.5pt; }
.passage {
  margin: 8mm 0 4mm; padding: 3mm 4mm; border: 0.6pt solid; font-size: 11pt;
  break-inside: avoid; break-after: avoid; box-decoration-break: clone;
}
.passage h2 { margin: 0; font: bold 9pt sans-serif; break-after: avoid; }
.passage p { margin-top: 1.8mm; }
.passage.long { break-inside: auto; }
hr { margin: 7mm 0 5mm; border: 0; border-top: 0.6pt solid; break-after: avoid; }
.key .item { margin-bottom: 3.5mm; }
.about { margin-top: 0.8mm; color: #444; font: 8pt/1.3 sans-serif; }
`;
