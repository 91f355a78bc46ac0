// Runs inside the extension host, on a tiny model from a hub on loopback. Only the author is played.
import assert from 'node:assert/strict';
import childProcess from 'node:child_process';
import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import sinon from 'sinon';
import * as vscode from 'vscode';
import { Reviews } from '../../server/project/reviews';
import { jsonLines, taskAbout } from '../support/tasks';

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
  teardown(() => sinon.restore());

  test('registers every command that it declares', async () => {
    const extension = vscode.extensions.getExtension('unified-qg.unified-qg')!;
    await extension.activate();
    const declared: { command: string }[] = extension.packageJSON.contributes.commands;
    const registered = (await vscode.commands.getCommands()).filter((id) =>
      id.startsWith('unifiedQg.'),
    );
    assert.deepEqual(registered.sort(), declared.map(({ command }) => command).sort());
  });

  test('says what to do about an empty selection', async () => {
    await open('empty.txt', 'Nothing here is selected.');
    await run('generate');
    assert.match(errors.firstCall.args[0], /Nothing is selected\. Select a passage/);
  });

  test('starts the server at first use, and names the setting when it cannot', async () => {
    const settings = vscode.workspace.getConfiguration('unifiedQg');
    await settings.update('nodePath', join(project, 'no-such-node'), true);
    await run('replay');
    assert.match(errors.firstCall.args[0], /unifiedQg\.nodePath/);

    await settings.update('nodePath', undefined, true);
    await run('replay');
    assert.match(errors.secondCall.args[0], /no replay set yet/);
    assert.equal(fork.getCalls().filter(({ args }) => args[0].endsWith('server.js')).length, 2);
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

  test('trains from a file, and keeps a link in the task name from being one', async () => {
    const name = '[rivers](command:workbench.action.quit)';
    const { document } = await open('rivers.jsonl', jsonLines(taskAbout('river')));
    sinon.stub(vscode.window, 'showInputBox').resolves(name);
    const pick = sinon
      .stub(vscode.window, 'showQuickPick')
      .callsFake(async (items) => (await items)[0]);
    await run('train', document.uri);
    assert.deepEqual(errors.args, []);
    assert.match((await pick.firstCall.args[0])[0]!.detail!, /^About .* of memory$/);
    assert.match(vscode.window.activeTextEditor!.document.getText(), /12 train, 2 dev, 3 test/);
    assert.match(messages.lastCall.args[0], /^Learned the task "\[rivers\]\u200b\(/);

    await run('replay');
    const replay = vscode.window.activeTextEditor!.document;
    assert.equal(replay.uri.scheme, 'unified-qg');
    assert.ok(replay.getText().includes(`Replay set of ${name}: 12 rows`));
  });
});
