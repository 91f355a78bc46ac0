// The command Choose Writer.
import * as vscode from 'vscode';
import { faultOfAddress } from '../../../server/protocol';
import type { Context } from '../../context/context';
import { withProgress } from '../../context/progress';
import { explain, isCancellation, plain } from '../../workbench/notify';
import { projectFor } from '../../workbench/places';
import { askForText, pick } from '../../workbench/prompts';
import { saveSetting, setting } from '../../workbench/settings';
import { type Chosen, chosenWriter, EDITOR, idOf, secretOf, serverAt } from './chosen';

const title = 'Choose Writer';
const OLLAMA = 'http://localhost:11434/v1';

type Item = vscode.QuickPickItem & { take?: () => Promise<void> };

export async function chooseWriter(context: Context): Promise<void> {
  const chosen = chosenWriter();
  const url = chosen && !faultOfAddress(chosen.place) ? chosen.place : undefined;
  const inUse = (holds: boolean): string | undefined => (holds ? 'in use' : undefined);
  const items: Item[] = [
    {
      label: 'The Local Model',
      description: inUse(!chosen),
      detail: 'It runs on this machine, and learns from what you accept.',
      take: () => save(undefined),
    },
    ...(await vscode.lm.selectChatModels()).map((model) => ({
      label: plain(model.name),
      description: inUse(chosen?.place === EDITOR && chosen.model === idOf(model)),
      detail: plain(`A language model of the editor, from ${model.vendor}.`),
      take: () => save({ place: EDITOR, model: idOf(model) }),
    })),
    {
      label: 'A Server…',
      description: inUse(url !== undefined),
      detail: 'Ollama, llama.cpp, or any other with an OpenAI-compatible API.',
      take: async () => save(await askForServer(context, url)),
    },
  ];
  if (chosen) {
    items.push({ label: 'change', kind: vscode.QuickPickItemKind.Separator });
    items.push({ label: 'Instruction…', take: askForInstruction });
  }
  if (url && (await serverAt(context, url)).key) {
    const take = async (): Promise<void> => context.extension.secrets.delete(secretOf(url));
    items.push({ label: 'Forget the Key', description: new URL(url).host, take });
  }
  await (await pick(items, { title, placeHolder: 'Who writes the questions?' })).take?.();
}

async function askForServer(context: Context, value = OLLAMA): Promise<Chosen> {
  const typed = await askForText({
    title,
    prompt: "The server's address. llama.cpp's is usually http://localhost:8080/v1.",
    value,
    validateInput: (text) => faultOfAddress(text.trim()),
  });
  const place = typed.trim();
  const ifEmpty = (await serverAt(context, place)).key ? 'to keep the saved one' : 'if it has none';
  const key = await askForText({
    title,
    prompt: `The key for ${new URL(place).host}, for the editor's secret storage. Leave it empty ${ifEmpty}.`,
    password: true,
  });
  if (key.trim()) await context.extension.secrets.store(secretOf(place), key.trim());
  return { place, model: await askForModel(context, place) };
}

/** Not every server lists its models, and one that is down now may be up later. */
async function askForModel(context: Context, url: string): Promise<string> {
  const server = await serverAt(context, url);
  let names: string[] = [];
  let trouble = 'The server lists no model.';
  try {
    names = await withProgress(context, { title: 'Asking the server for its models' }, (listener) =>
      context.server.ask('writerModels', server, listener),
    );
  } catch (error) {
    if (isCancellation(error)) throw error;
    trouble = explain(context.log, error);
  }
  if (names.length > 0) {
    const items = names.map((name) => ({ label: plain(name), name }));
    return (await pick(items, { title, placeHolder: 'Which of its models?' })).name;
  }
  return askForText({
    title,
    prompt: plain(`${trouble} To go on anyway, type the model's name.`),
    validateInput: (text) => (text.trim() ? undefined : "Give the model's name."),
  });
}

async function askForInstruction(): Promise<void> {
  const project = await projectFor();
  const instruction = await askForText({
    title,
    prompt: "What should this project's questions be like?",
    placeHolder: 'for 12-year-olds',
    value: setting('writerInstruction', project),
  });
  await saveSetting('writerInstruction', instruction.trim(), project);
}

async function save(chosen: Chosen | undefined): Promise<void> {
  const settings = vscode.workspace.getConfiguration('unifiedQg');
  await settings.update('writerModel', chosen?.model, vscode.ConfigurationTarget.Global);
  await settings.update('writer', chosen?.place, vscode.ConfigurationTarget.Global);
}
