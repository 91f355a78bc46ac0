// One of the editor's language models, as the server's writer sees any other.
import * as vscode from 'vscode';
import { type Chat, type ChatReply, LONGEST_REPLY } from '../../../server/protocol';

const JUSTIFICATION = 'Unified QG has it write questions about the passages that you choose.';

/** The API has no system role and no schema, so the rules open the first turn. It is given no tools. */
export function chatWith(model: vscode.LanguageModelChat, token: vscode.CancellationToken): Chat {
  return async ({ rules, turns }) => {
    const messages = turns.map((text, at) =>
      at % 2
        ? vscode.LanguageModelChatMessage.Assistant(text)
        : vscode.LanguageModelChatMessage.User(at === 0 ? `${rules}\n\n${text}` : text),
    );
    try {
      const response = await model.sendRequest(messages, { justification: JUSTIFICATION }, token);
      let text = '';
      for await (const piece of response.text) {
        text += piece;
        if (text.length > LONGEST_REPLY) return { kind: 'faulty', cause: 'wrote on without end' };
      }
      return { kind: 'text', text };
    } catch (error) {
      return failureOf(error);
    }
  };
}

function failureOf(error: unknown): ChatReply {
  const said = `(${error instanceof Error ? error.message : String(error)})`;
  switch (error instanceof vscode.LanguageModelError && error.code) {
    case 'NoPermissions':
      return {
        kind: 'unusable',
        cause: `may not be used ${said}. Allow it when the editor asks, or run Choose Writer.`,
      };
    case 'NotFound':
      return { kind: 'unusable', cause: `is gone ${said}. Run Choose Writer.` };
    // The API's word for a quota that is used up. It does not say for how long.
    case 'Blocked':
      return { kind: 'busy', cause: `is over its limit ${said}` };
    default:
      return { kind: 'faulty', cause: `failed ${said}` };
  }
}
