import { expect, test } from 'vitest';
import { originalsIn, textsIn, topicsIn } from './texts';

test.each([
  'Bake for 35~40 minutes at ~200 °C, or 1~~2 hours and 3~~4 more.',
  'A bin of 2*3*4 feet holds w*h*d, (a+b)*c*(d+e) or x**2 + y**2, and 5*-3 is 3*-5.',
  'Flour is $3 and rye is $4, while $p_1 * q_1 * r$ is the bill.',
  'Press <Tab> in a Map<Key>, or put <title> before <table> when a<b and c>d.',
  'It listens on http://localhost:80/a_b_c and prints {:.2f} of [[1, 2], [3, 4]].',
  '1820. The mill was built.',
])('signs stay as typed: %s', (text) => {
  expect(textsIn('markdown', text)).toEqual([text]);
});

test.each([
  ['The *n*th mill has 2*n* stones, or 2*<sup>n</sup>*.', ['The nth mill has 2n stones, or 2^n.']],
  ['It is wet*,* and\n\n**cold **too.', ['It is wet, and', 'cold too.']],
  ['It is ~~six~~ <del>ten</del> ==nine== feet.%%ask Jo%%', ['It is nine feet.']],
  ['It turns.[^a]\n[^a]: Deed.\n\n    Page 2.\n\nIt stops.^[Or so.]', ['It turns.', 'It stops.']],
  ['It is\n$$\nx\n$$\nwide.\n\n$$\na\n\nb\n$$\n\n$y = 2$', ['It is $$ x $$ wide.']],
  ['Let \\(a_1 * b_1\\) be \\(wet\\).', ['Let $a_1 * b_1$ be (wet).']],
  [
    '!!! tip\n\n    Oil it.\n\n    - Daily\n\n=== "Rye"\n    It is dark.',
    ['Oil it. Daily.', 'It is dark.'],
  ],
  ['{{% note %}}\nOil {{< icon x >}}it.\n{{% /note %}}\n{% include a.html %}', ['Oil it.']],
  ['{% highlight js %}\ngrind();\n{% endhighlight %}\n\n[TOC]', []],
  ['The [[Weir#Top]] feeds [[Mill race|the race]].![[a.png]]', ['The Weir feeds the race.']],
  ['![A wheel](my wheel.jpg "It (a) turns")\n\nSee [the deed](old deed.pdf).', ['See the deed.']],
  [
    '<div markdown="1">\nIt is *old*.\n* Rye\n</div>\n<div>\n    It is wet.\n</div>',
    ['It is old. Rye.', 'It is wet.'],
  ],
  [
    '<details><summary>Is it old?</summary>It is **very** old.</details>',
    ['Is it old?', 'It is very old.'],
  ],
  ['<table>\n<tr><td>Rye</td><td>3</td></tr>\n</table>\nIt is *dry*.', ['Rye, 3.', 'It is dry.']],
  ['<aside>\n\nIt is old.\n\n</aside>\n<main>It turns.</main>', ['It is old.', 'It turns.']],
  [
    '(top)=\n```{note}\n:class: a\nOil *it*.\n```\n*[RPM]: Turns\n\n> **Note**\n> It floods.',
    ['Oil it.', 'It floods.'],
  ],
  ['It was $5 and is *now* 6$.', ['It was $5 and is now 6$.']],
  ['weir\n: a low dam\n^\n\nrace\n: a channel', ['weir: a low dam', 'race: a channel']],
  ['| Grain | Price |\n{: .a}|-----\n{: .a}| Oats | 3 |', ['Grain: Oats, Price: 3.']],
  ['- [x] Oil it\n- [ ] Dust it\n  - Twice', ['Oil it. Dust it. Twice.']],
  ['---\n\nIt turns.\n\n---\n\nIt stops.', ['It turns.', 'It stops.']],
  [
    'It turns ([\\[link\\]](#fig-1)). [\\[link\\]](#tab-1) lists more.',
    ['It turns. The table lists more.'],
  ],
  ['It is <math>\n<msup><mi>x</mi>\n\n<mn>2</mn></msup></math> wide.', ['It is x^2 wide.']],
])('markup is left out: %j', (text, expected) => {
  expect(textsIn('markdown', text)).toEqual(expected);
});

test("a note's heading is not the topic of what follows the note", () => {
  const text = '# Mills\n\n<div class="note">\n## Aims\nLearn it.\n</div>\n\nIt turns.';
  expect(topicsIn('markdown', text)).toEqual(['Mills', 'Mills']);
});

test('ranges leave out what a paragraph is quoted or wrapped in', () => {
  const text = '> It *turns*.\r\n\r\n<p>It is old.</p><p>It is wet.</p>\r\n';
  expect(originalsIn('markdown', text)).toEqual([
    'It *turns*.',
    '<p>It is old.</p>',
    '<p>It is wet.</p>',
  ]);
});

test('MDX gives the prose in its components, and none of its JavaScript', () => {
  const text = `import {
  Tabs,
} from './tabs';
export const year = 1820;
export function Mill() {
  const a = 1;

  return <b>Not prose.</b>;
}

{/* A draft.

Still a draft. */}

<Tabs
  values={[{ label: 'a > b' }]}
  onPick={() => 1}
>
    <Tab title="Rye">
        It was built in {year},{' '}
        by <Name id={1}>Ann</Name><Icon />.

        - Oak
        - Iron

        \`\`\`sh
        grind
        \`\`\`
    </Tab>
</Tabs>

<Note>It holds {props.sacks} sacks.</Note>

import duties were high.`;
  expect(textsIn('mdx', text)).toEqual([
    'It was built in 1820, by Ann. Oak. Iron.',
    'It holds {props.sacks} sacks.',
    'import duties were high.',
  ]);
});

test.each(['It *turns*.\n', '*It turns. It stops.* ', '[It turns. It stops.](a) '])(
  'a very long paragraph of %j reads as a short one does',
  (part) => {
    const [words] = textsIn('markdown', `So ${part}`);
    const expected = `So ${Array(4000).fill(words!.slice(3)).join(' ')} End.`;
    expect(textsIn('markdown', `So ${part.repeat(4000)}End.`)).toEqual([expected]);
  },
);
