import { expect, test } from 'vitest';
import { askingAbout, topicsOf } from '../../server/generation/topics';

const MILL = 'Nora Holt built the mill at Skerry in 1874. No flood has reached its iron wheel.';
const FERRY = 'The ferry to Inverlea carries 40 cars. Thomas Reed has steered it since 1952.';

test('a few topics reach from one end of a long text to the other', () => {
  const passages = Array.from({ length: 30 }, (_, line) => ({
    text: MILL,
    source: { file: 'a', line },
  }));
  const lines = [...topicsOf(passages, [], 3)].map(({ example }) => example.source!.line);
  expect(lines.slice(0, 3)).toEqual([5, 15, 25]);
});

test('two passages each get both of two formats', () => {
  const topics = [...topicsOf([{ text: MILL }, { text: FERRY }], ['extractive', 'boolean'], 4)];
  const pairs = topics.slice(0, 4).map(({ example }) => example.format + example.passage);
  expect(new Set(pairs).size).toBe(4);
});

test('known yes/no questions use up no answer of another format', () => {
  const known = [{ format: 'boolean', passage: MILL, question: 'Is it a mill?' }] as const;
  const answers = (...rest: [known?: typeof known]) =>
    [...topicsOf([{ text: MILL }], ['extractive'], 3, ...rest)].map(
      ({ example }) => example.answer,
    );
  expect(answers(known)).toEqual(answers());
});

test.each([
  ['ill', MILL, undefined],
  ['北京', '他住在北京市。', 3],
])('the answer "%s" is found inside a word only where there are no spaces', (text, passage, at) => {
  const [topic] = askingAbout({ text }, [{ text: passage }], [], 1);
  expect(topic!.example.answerStart).toBe(at);
});

test('the verdict "no" is asked of the whole text, though a passage has that word', () => {
  const [topic] = askingAbout({ text: 'no' }, [{ text: FERRY }, { text: MILL }], [], 1);
  expect(topic!.example).toMatchObject({ format: 'boolean', passage: `${FERRY}\n\n${MILL}` });
});
