// Runs inside the extension host, on a tiny model from a hub on loopback. Only the author is played.
import assert from 'node:assert/strict';
import childProcess from 'node:child_process';
import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import sinon from 'sinon';
import * as vscode from 'vscode';
import { jsonLines, taskAbout } from '../../harness/tasks';
import { Reviews } from '../../server/project/reviews/reviews';

const project = vscode.workspace.workspaceFolders![0]!.uri.fsPath;
const cached = () => existsSync(join(process.env.HF_HUB_CACHE!, 'models--maker--tiny-t5'));
const run = (name: string, ...args: unknown[]) =>
  vscode.commands.executeCommand(`unifiedQg.${name}`, ...args);

async function open(name: string, text: string): Promise<vscode.TextEditor> {
  writeFileSync(join(project, name), text);
  return vscode.window.showTextDocument(vscode.Uri.file(join(project, name)), { viewColumn: 1 });
}

async function until<T>(read: () => T | undefined): Promise<T> {
  for (;;) {
    const value = read();
    if (value) return value;
    await sleep(50);
  }
}

suite('the extension', () => {
  let errors: sinon.SinonStub;
  let messages: sinon.SinonStub;
  let fork: sinon.SinonSpy;
  setup(() => {
    errors = sinon.stub(vscode.window, 'showErrorMessage').resolves();
    messages = sinon.stub(vscode.window, 'showInformationMessage').resolves();
    fork = sinon.spy(childProcess, 'fork');
  });
  // The editor's own Markdown extension forks a process too.
  const serversStarted = () =>
    fork.args.filter(([script]) => script.endsWith(join('dist', 'server.js'))).length;
  teardown(() => sinon.restore());

  test('registers every command that it declares', async () => {
    const extension = vscode.extensions.getExtension('unified-qg.unified-qg')!;
    await extension.activate();
    const declared: { command: string }[] = extension.packageJSON.contributes.commands;
    // The editor adds some of its own for each view, such as `unifiedQg.tasksView.focus`.
    const registered = (await vscode.commands.getCommands()).filter((id) =>
      /^unifiedQg\.\w+$/.test(id),
    );
    assert.deepEqual(registered.sort(), declared.map(({ command }) => command).sort());
  });

  test('says what to do when no document is open', async () => {
    await vscode.commands.executeCommand('workbench.action.closeAllEditors');
    await run('generate');
    assert.match(errors.firstCall.args[0], /^Open a document, and select a passage/);
  });

  test('shows lenses where the setting says, and starts no process for them', async () => {
    const { document } = await open('lenses.md', `# Title\n\n${'A long paragraph. '.repeat(5)}\n`);
    const lines = async () =>
      (
        await vscode.commands.executeCommand<vscode.CodeLens[]>(
          'vscode.executeCodeLensProvider',
          document.uri,
        )
      ).map(({ range }) => range.start.line);
    assert.deepEqual(await lines(), []);
    const settings = vscode.workspace.getConfiguration('unifiedQg');
    await settings.update('codeLens', 'always', true);
    assert.deepEqual(await lines(), [2]);
    await settings.update('codeLens', undefined, true);
    assert.equal(serversStarted(), 0);
  });

  test('starts the server at first use, and names the setting when it cannot', async () => {
    const settings = vscode.workspace.getConfiguration('unifiedQg');
    await settings.update('nodePath', join(project, 'no-such-node'), true);
    await run('replay');
    assert.match(errors.firstCall.args[0], /unifiedQg\.nodePath/);

    await settings.update('nodePath', undefined, true);
    await run('replay');
    assert.match(errors.secondCall.args[0], /no replay set yet/);
    assert.equal(serversStarted(), 2);
  });

  test("reaches the hub through the user's proxy, and hears of a change at once", async () => {
    const { url, authorization } = JSON.parse(process.env.UQG_HOST_PROXY!);
    const http = vscode.workspace.getConfiguration('http');
    const editor = await open('proxy.txt', 'The bridge of 1931 fell.\n');
    editor.selection = new vscode.Selection(0, 14, 0, 18);
    await http.update('proxy', url, true);
    await run('restartServer');
    await run('generate');
    assert.match(errors.firstCall.args[0], /name and password.*http\.proxyAuthorization/);

    // Both stay set: the tests below have no other way to the hub.
    fork.resetHistory();
    await http.update('proxyAuthorization', authorization, true);
    await run('generate');
    assert.match(messages.lastCall.args[0], /^Download maker\/tiny-t5/);
    assert.equal(serversStarted(), 0);
  });

  test('downloads nothing for a completion, and says so when asked for one', async () => {
    const row = '{"passage": "Ada sang.", "answer": "Ada", "question": ""}';
    const editor = await open('typed.jsonl', row);
    editor.selection = new vscode.Selection(0, row.length - 2, 0, row.length - 2);
    await vscode.commands.executeCommand('editor.action.inlineSuggest.trigger');
    const [message] = await until(() => messages.args[0]);
    assert.match(message, /^No question is offered until the model is on this machine/);
    assert.equal(cached(), false);
  });

  test('asks before a download, then asks about the selected words', async () => {
    const text = 'A first paragraph.\n\nThe bridge of 1931 fell in\n1931, in the city.\n';
    const editor = await open('bridge.txt', text);
    editor.selection = new vscode.Selection(3, 0, 3, 4);
    await run('generate');
    assert.match(messages.firstCall.args[0], /^Download maker\/tiny-t5 \(1 MB\)\?$/);
    assert.equal(cached(), false);

    messages.resolves('Download');
    await run('generate');
    assert.equal(cached(), true);
    const { record } = (await new Reviews(project).list()).reviews[0]!;
    assert.equal(record.passage, 'The bridge of 1931 fell in 1931, in the city.');
    assert.deepEqual([record.answer, record.answerStart], ['1931', 27]);
  });

  test('says what to do where there is no prose', async () => {
    await open('heading.md', '# Only a heading');
    await run('generate');
    assert.match(errors.firstCall.args[0], /^The cursor is in no prose.*Select a passage/);
  });

  test('asks which columns to read, and has unsaved rows saved first', async () => {
    const editor = await open('odd.jsonl', jsonLines([{ one: 'Bea sang.', two: 'Bea' }]));
    await editor.edit((edit) => edit.insert(new vscode.Position(0, 8), 'Then '));
    editor.selection = new vscode.Selection(0, 0, 0, 0);
    sinon.stub(vscode.window, 'showWarningMessage').resolves('Save and Continue' as never);
    const labels = ['one', '$(dash) None', 'two'];
    sinon.stub(vscode.window, 'showQuickPick').callsFake(async (items) => {
      const wanted = labels.shift();
      return (await items).find(({ label }) => label === wanted);
    });
    await run('generateParagraph');
    assert.deepEqual(errors.args, []);
    const { record } = (await new Reviews(project).list()).reviews.at(-1)!;
    assert.deepEqual([record.passage, record.answer], ['Then Bea sang.', 'Bea']);
  });

  test('lists unusable rows as Problems', async () => {
    const [first, second] = taskAbout('harbour');
    const { document } = await open(
      'broken.jsonl',
      `${jsonLines([first!])}{"oops\n${jsonLines([second!])}`,
    );
    await run('encode');
    const problem = await until(() =>
      vscode.languages.getDiagnostics(document.uri).find(({ source }) => source === 'Unified QG'),
    );
    assert.deepEqual([problem.range.start.line, problem.code], [1, 'skipped']);
  });

  test("shows a row's encoding in a hover, as text", async () => {
    const question = 'Who?\n```\n[here](command:workbench.action.quit)';
    const { document } = await open(
      'hover.jsonl',
      jsonLines([{ passage: 'Ada sang.', answer: 'Ada', question }]),
    );
    const hovers = await vscode.commands.executeCommand<vscode.Hover[]>(
      'vscode.executeHoverProvider',
      document.uri,
      new vscode.Position(0, 3),
    );
    const { value, isTrusted } = hovers[0]!.contents[0] as vscode.MarkdownString;
    assert.match(value, /Answer: Ada Passage: Ada sang\./);
    assert.match(value, /^target: Who\? ``` \[here\]/m);
    assert.ok(!isTrusted);
  });
});
