import { expect, test } from 'vitest';
import { originalsIn, textsIn, topicsIn } from './texts';

const MANUAL = `=====
Mills
=====

:Author: Ann

.. contents::

.. A comment
   of two lines.

Wheels
------

It *turns*
all day::

    grind --all

.. note:: Oil it
   weekly.

.. figure:: wheel.png
   :width: 200

   The wheel is of oak.

.. code-block:: sh

   grind

>>> grind()
3

Stones
------

weir
    A low dam.

.. [1] The deed.
`;

test('a document gives its prose, under its titles and with its ranges', () => {
  expect(textsIn('rst', MANUAL)).toEqual([
    'It turns all day:',
    'Oil it weekly.',
    'The wheel is of oak.',
    'weir: A low dam.',
  ]);
  expect(new Set(topicsIn('rst', MANUAL))).toEqual(new Set(['Mills: Wheels', 'Mills: Stones']));
  expect(originalsIn('rst', MANUAL).slice(0, 2)).toEqual([
    'It *turns*\nall day::',
    'Oil it\n   weekly.',
  ]);
});

test.each([
  [
    'See `the deed <a.html>`_, Kent_ and :func:`~mill.grind` [1]_.',
    'See the deed, Kent and grind.',
  ],
  [
    'It is 10\\ :sup:`6` of H\\ :sub:`2`\\ O, 2*3*4, ``a*b*`` or :math:`x_1`.',
    'It is 10^6 of H2O, 2*3*4, a*b* or $x_1$.',
  ],
  [
    'It has |n| stones at 5 |deg|.\n\n.. |n| replace:: nine\n.. |deg| unicode:: U+00B0',
    'It has nine stones at 5 °.',
  ],
  [
    'A. Miller built it, and\nit has\n12. That is all.',
    'A. Miller built it, and it has 12. That is all.',
  ],
  [
    'Bring:\n\n#. rye, which\n   is dark\n\n   - old\n#. oats',
    'Bring: rye, which is dark. old. oats.',
  ],
])('%j', (source, expected) => {
  expect(textsIn('rst', source)).toEqual([expected]);
});

test.each([
  `+------+-------+------+
| Mill | Part  | Feet |
+======+=======+======+
| Old  | Big   | 9    |
|      | wheel |      |
|      +-------+------+
|      | Race  | -8   |
+------+-------+------+`,
  `====  =====  ====
Mill  Part   Feet
====  =====  ====
Old   Big    9
      wheel
Old   Race   -8
====  =====  ====`,
  `.. list-table::
   :header-rows: 1

   * - Mill
     - Part
     - Feet
   * - Old
     - Big
       wheel
     - 9
   * - Old
     - Race
     - -8`,
  `.. csv-table::
   :header: "Mill", "Part", "Feet"

   Old, "Big wheel", 9
   Old, Race, -8`,
])('a table however it is drawn: %#', (source) => {
  expect(textsIn('rst', source)).toEqual([
    'Mill: Old, Part: Big wheel, Feet: 9. Mill: Old, Part: Race, Feet: -8.',
  ]);
});
