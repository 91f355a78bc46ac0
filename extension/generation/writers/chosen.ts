// Which writer the author chose, and their leave to send it text.
import * as vscode from 'vscode';
import {
  type Chat,
  type ChatServer,
  faultOfAddress,
  isLoopback,
  type WriterChoice,
} from '../../../server/protocol';
import type { Context } from '../../context/context';
import { confirm, Refusal } from '../../workbench/notify';
import { setting } from '../../workbench/settings';
import { chatWith } from './editor-model';

/** What the Writer setting holds for one of the editor's language models. */
export const EDITOR = 'editor';

export interface Chosen {
  /** `EDITOR`, or a server's address. */
  place: string;
  model: string;
}

/** Nothing, for the local model. Only the user's own settings count, and never a workspace's. */
export function chosenWriter(): Chosen | undefined {
  const place = setting('writer')?.trim();
  return place ? { place, model: setting('writerModel')?.trim() ?? '' } : undefined;
}

/** The writer for a job, once the author has agreed to where the passages go. */
export async function agreeToWriter(
  context: Context,
  project: string,
): Promise<{ writer?: WriterChoice; chat?: (token: vscode.CancellationToken) => Chat }> {
  const chosen = chosenWriter();
  if (!chosen) return {};
  const { place, model: name } = chosen;
  if (!name) throw new Refusal('The setting Writer Model is empty. Run Choose Writer.');
  const instruction = setting('writerInstruction', project);
  if (place === EDITOR) {
    const model = (await vscode.lm.selectChatModels()).find((each) => idOf(each) === name);
    if (!model) {
      throw new Refusal(
        `The editor has no language model "${name}" now. Sign in to its provider, or run Choose Writer.`,
      );
    }
    const caveat = `The provider "${model.vendor}" decides where they go from there.`;
    await agreeToSend(context, `${model.name}, through the editor`, caveat);
    return { writer: { name: model.name, instruction }, chat: (token) => chatWith(model, token) };
  }
  const fault = faultOfAddress(place);
  if (fault)
    throw new Refusal(`The setting Writer is neither "${EDITOR}" nor an address. ${fault}`);
  const { origin, protocol } = new URL(place);
  const caveat = protocol === 'http:' ? 'The connection is not encrypted.' : '';
  if (!isLoopback(place)) await agreeToSend(context, origin, caveat);
  return { writer: { name, instruction, server: await serverAt(context, place) } };
}

/** Two providers may give their models the same id. */
export function idOf({ vendor, id }: vscode.LanguageModelChat): string {
  return `${vendor}/${id}`;
}

export async function serverAt({ extension }: Context, url: string): Promise<ChatServer> {
  return { url, key: await extension.secrets.get(secretOf(url)) };
}

/** A key belongs to its host, so a change of the address does not take it along. */
export function secretOf(url: string): string {
  return `writerKey:${new URL(url).origin}`;
}

/** Each workspace asks once for each recipient: one project's text may be more private than another's. */
async function agreeToSend(context: Context, recipient: string, caveat: string): Promise<void> {
  const { workspaceState } = context.extension;
  if (workspaceState.get(`sendsTo:${recipient}`)) return;
  await confirm(
    `Send passages to ${recipient}?`,
    'It gets each passage that you generate from in this workspace, with its headings, your ' +
      `instruction, and some of the set's questions. ${caveat}`.trim(),
    'Send',
  );
  await workspaceState.update(`sendsTo:${recipient}`, true);
}
