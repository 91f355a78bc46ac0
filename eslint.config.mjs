import js from '@eslint/js';
import { defineConfig } from 'eslint/config';
import tseslint from 'typescript-eslint';

// What may import what is in .dependency-cruiser.mjs.
const projectFolder = ['Literal[value', 'TemplateElement[value.raw'].map((node) => ({
  selector: `${node}=/(^|\\x2f)\\.uqg($|\\x2f)/]`,
  message: 'Only server/project/ may name the .uqg folder.',
}));

const flags = ['Literal[value', 'TemplateElement[value.raw'].map((node) => ({
  selector: `${node}=/(^|[ ("])(--[a-z]{2}|-o\\b|uqg [a-z])/]:not(Property[key.name='terminal'] *)`,
  message: 'The editor may show this. Word a flag or a uqg command for each reader, with advice().',
}));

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
