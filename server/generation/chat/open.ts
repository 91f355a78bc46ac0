import type { ModelOptions } from '../../records/options';
import type { Chat, WriterChoice } from '../../records/writer';
import type { LocalModels, Writer } from '../writer';
import { ChatWriter } from './chat-writer';
import type { Sample } from './prompt';

interface Surroundings {
  options: ModelOptions;
  /** Opens the local models, or returns those that are open. Only the check needs them. */
  local: () => Promise<LocalModels>;
  /** The way to the editor's language model. */
  chat?: Chat;
  examples?: Sample[];
}

/** The writer that the author chose. Nothing is sent until it is asked for a question. */
export async function openChatWriter(
  { name, server, instruction }: WriterChoice,
  { options, local, chat: editorChat, examples }: Surroundings,
): Promise<Writer> {
  const chat = server
    ? await (await import('./openai')).chatWith(server, name, options.seed)
    : editorChat!;
  return new ChatWriter({
    name,
    chat,
    instruction,
    examples,
    checker:
      options.check === false ? undefined : async (reporter) => (await local()).checker(reporter),
  });
}
