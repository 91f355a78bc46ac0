// What may import what. docs/architecture.md says what each layer is for.

/** Each folder's parts, top first. A part imports only those after it, type imports included. */
const LAYERS = {
  '': 'extension webview server',
  'server/': `cli main.ts protocol.ts jobs experiment authoring learning generation answering starter
    project training decoding models encoding backends datasets documents files metrics language
    system records`,
  'server/jobs/': 'host entries',
  'server/authoring/': 'subjects sources',
  'server/learning/': 'transfer run reader results planning strider',
  'server/project/': 'upkeep model tasks reviews',
  'server/backends/onnx/': 'inference training graph',
  'server/datasets/': 'writers layouts containers rows',
  'extension/': 'main.ts learning readers review generation datasets context workbench',
};

const PRODUCT = '^(server|extension|webview)/';

const anyOf = (folder, parts) => `^${folder}(${parts.join('|').replaceAll('.', '\\.')})(/|$)`;
const rule = (name, from, to) => ({ name, severity: 'error', from, to });

const layerRules = Object.entries(LAYERS).flatMap(([folder, order]) => {
  const parts = order.split(/\s+/);
  const upwards = parts
    .slice(1)
    .map((part, at) =>
      rule(
        `${folder}${part} imports only the layers below it`,
        { path: anyOf(folder, [part]) },
        { path: anyOf(folder, parts.slice(0, at + 1)) },
      ),
    );
  if (!['server/', 'extension/'].includes(folder)) return upwards;
  const unplaced = { path: `^${folder}`, pathNot: anyOf(folder, parts) };
  return [...upwards, rule(`every part of ${folder} has its place in LAYERS`, {}, unplaced)];
});

export default {
  forbidden: [
    ...layerRules,
    rule('no files form a circle', {}, { circular: true }),
    rule(
      'the editor side knows the server by protocol.ts alone',
      { path: '^(extension|webview)/' },
      { path: '^server/', pathNot: '^server/protocol\\.ts$' },
    ),
    rule(
      'only extension/ imports vscode',
      { path: '^(server|webview)/' },
      { path: '^vscode$|/@types/vscode/' },
    ),
    rule(
      'only backends/ imports a tensor runtime',
      { path: PRODUCT, pathNot: '^server/backends/' },
      { path: '(^|/)(onnxruntime-|@tensorflow/)' },
    ),
    rule(
      'only project/ knows the paths under .uqg',
      { path: PRODUCT, pathNot: '^server/project/' },
      { path: '^server/project/layout\\.ts$' },
    ),
    rule(
      'the product imports none of its tools',
      { path: PRODUCT },
      { path: '^(test|bench|harness|scripts)/' },
    ),
    rule(
      'benchmarks share only harness/ with tests',
      { path: '^(bench|harness)/' },
      { path: '^test/' },
    ),
    rule(
      'tests share only harness/ with benchmarks',
      { path: '^(test|harness)/' },
      { path: '^bench/' },
    ),
  ],
  options: { tsPreCompilationDeps: true, doNotFollow: { path: 'node_modules' } },
};
