import { expect, test } from 'vitest';
import { textOfHtml } from '../../server/documents/readers/html';
import { originalsIn, textsIn, topicsIn } from './texts';

test('a page gives its content, and nothing of the site around it', () => {
  const page = `<html style="display:none"><head><title>Site</title><style>p {}</style></head><body>
    <header><h1>Mills</h1><p>Sign in.</p></header><ul><li><a href="/">Home</a><li><a href="/a">About</a></ul>
    <article><header><p>It is old.</p></header>
    <h2>Wheels<a class="headerlink" href="#w">¶</a></h2>
    <p>It turns<span hidden> never</span><span style="display: none"> at all</span>.<script>a < b</script>
    <p>It has <s>six</s> nine&nbsp;buckets.<sup><a href="#n1">1</a></sup>
    <pre>grind</pre><div role="tabpanel" hidden>It creaks.<br><br>It<br>stops.</div>
    <ol class="footnotes"><li>The deed.</ol></article>
    <aside>Buy flour.</aside><footer>Write to us.</footer>`;
  expect(textsIn('html', page)).toEqual([
    'It is old.',
    'It turns.',
    'It has nine buckets.',
    'It creaks.',
    'It stops.',
  ]);
  expect(topicsIn('html', page).slice(0, 2)).toEqual(['Mills', 'Mills: Wheels']);
});

test.each([
  ['<div>Accept cookies.</div><main><p>It turns.</p></main><p>More.</p>', ['It turns.']],
  [
    '<dl><dt>Weir<dd>A low dam.<dt>Race<dd><p>A channel.</dl>',
    ['Weir: A low dam.', 'Race: A channel.'],
  ],
  [
    '<dl><dt>Weir<dt>Dam<dd>A wall.<dt>Race</dl><p>It turns.',
    ['Weir', 'Dam: A wall.', 'Race', 'It turns.'],
  ],
  ['<p>Bring:</p><ul><li>rye<ul><li>dark</ul><li><p>oats</ul>', ['Bring: rye. dark. oats.']],
  [
    '<p>It is <math><mn>2</mn><mfrac><mn>1</mn><mn>2</mn></mfrac></math> by <math><msqrt><mn>3</mn></msqrt></math>.',
    ['It is 2 1/2 by √3.'],
  ],
  [
    '<p>It is <img class="math" aria-hidden="true" alt="x^2"> wide.<p><math><mi>y</mi></math>',
    ['It is x^2 wide.'],
  ],
  [
    '<figure><img alt="Wheel"><figcaption>Figure 2: The wheel is of oak.</figure>',
    ['The wheel is of oak.'],
  ],
])('%s', (html, expected) => {
  expect(textsIn('html', html)).toEqual(expected);
});

test('ranges are those of the elements, or of the text that has none', () => {
  const page = '<div>\n<p>It &amp; <b>that</b>.</p>\n Loose text. <ul><li>Rye</ul></div>';
  expect(originalsIn('html', page)).toEqual([
    '<p>It &amp; <b>that</b>.</p>',
    'Loose text. <ul><li>Rye</ul>',
  ]);
});

test.each([
  ['<p>Is <b>10<sup>3</sup></b> &gt; 5?</p><p>Say<br>so.</p>', 'Is 10^3 > 5? Say so.'],
  ['x < y, a<b and c>d, List<String>\nand <name>', 'x < y, a<b and c>d, List<String>\nand <name>'],
  ['What is <pre>a[1]</pre><!-- hint --> if x < y?', 'What is a[1] if x < y?'],
  ['<math><msup><mi>x</mi><mn>2</mn></msup></math>', 'x^2'],
])('the words of the field %j', (field, expected) => {
  expect(textOfHtml(field)).toBe(expected);
});
