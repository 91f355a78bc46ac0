import js from '@eslint/js';
import { defineConfig } from 'eslint/config';
import tseslint from 'typescript-eslint';

// The layer rules of docs/architecture.md.
const editor = { regex: '^vscode$', message: 'Only extension/ may import vscode.' };
const runtime = {
  regex: '^(onnxruntime-|@tensorflow/)',
  message: 'Only server/backends/ may import a tensor runtime.',
};
const serverInternals = {
  regex: '(^|/)server/(?!protocol$)',
  message: 'The editor side knows the server through server/protocol.ts alone.',
};
const clients = { regex: '(^|/)(extension|webview)/', message: 'The server knows no client.' };
const projectPaths = {
  regex: '(^|/)project/layout$',
  message: 'Only server/project/ may know the paths under .uqg.',
};
const projectFolder = ['Literal[value', 'TemplateElement[value.raw'].map((node) => ({
  selector: `${node}=/(^|\\x2f)\\.uqg($|\\x2f)/]`,
  message: 'Only server/project/ may name the .uqg folder.',
}));

const flags = ['Literal[value', 'TemplateElement[value.raw'].map((node) => ({
  selector: `${node}=/(^|[ ("])(--[a-z]{2}|-o\\b|uqg [a-z])/]:not(Property[key.name='terminal'] *)`,
  message: 'The editor may show this. Word a flag or a uqg command for each reader, with advice().',
}));

const forbid = (files, ...patterns) => ({
  files,
  rules: { 'no-restricted-imports': ['error', { patterns }] },
});

export default defineConfig(
  { ignores: ['dist', '.cache', '.vscode-test'] },
  js.configs.recommended,
  {
    files: ['{server,extension,webview,harness,bench,scripts,starter}/**/*.{ts,tsx}'],
    extends: [tseslint.configs.strictTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
    rules: {
      '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }],
      '@typescript-eslint/restrict-template-expressions': ['error', { allowNumber: true }],
      '@typescript-eslint/no-confusing-void-expression': ['error', { ignoreArrowShorthand: true }],
      // With noUncheckedIndexedAccess, `!` is how numeric code says that an index is in range.
      '@typescript-eslint/no-non-null-assertion': 'off',
    },
  },
  { files: ['test/**/*.ts', '*.mts'], extends: [tseslint.configs.recommended] },
  forbid(['server/**'], editor, runtime, clients, projectPaths),
  forbid(['server/backends/**'], editor, clients, projectPaths),
  forbid(['server/project/**'], editor, runtime, clients),
  forbid(['extension/**'], runtime, serverInternals),
  forbid(['webview/**'], editor, runtime, serverInternals),
  {
    files: ['{server,extension,webview}/**'],
    ignores: ['server/project/**', 'server/records/options.ts'],
    rules: { 'no-restricted-syntax': ['error', ...projectFolder] },
  },
  {
    files: ['{server,extension}/**'],
    // These speak to a terminal, or to another program.
    ignores: [
      'server/{cli,project}/**',
      'server/records/options.ts',
      'server/system/machine.ts',
      'server/learning/transfer/card.ts',
      'server/backends/{garbage,tensorflow/setup}.ts',
      'extension/learning/command-line.ts',
    ],
    rules: { 'no-restricted-syntax': ['error', ...projectFolder, ...flags] },
  },
  {
    files: ['server/project/**'],
    ignores: ['server/project/git.ts'],
    rules: { 'no-restricted-syntax': ['error', ...flags] },
  },
);
