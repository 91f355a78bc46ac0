// An extension that gives the editor a language model. Its API is newer than the product's types.
import * as vscode from 'vscode';
import { replyOn } from '../../writers/replies';

interface Providers {
  registerLanguageModelChatProvider(vendor: string, provider: object): vscode.Disposable;
}

const MODEL = {
  ...{ id: 'keeper-1', name: 'Island Keeper', family: 'keeper', version: '1' },
  ...{ maxInputTokens: 8000, maxOutputTokens: 1000, capabilities: {} },
};

export function activate() {
  let requests = 0;
  (vscode.lm as unknown as Providers).registerLanguageModelChatProvider('island', {
    provideLanguageModelChatInformation: () => [MODEL],
    provideTokenCount: () => 1,
    provideLanguageModelChatResponse(
      _model: unknown,
      messages: { content: vscode.LanguageModelTextPart[] }[],
      _options: unknown,
      progress: vscode.Progress<vscode.LanguageModelTextPart>,
    ) {
      if (++requests === 1) return Promise.reject(new Error('The first request always fails.'));
      const [first, last] = [messages[0]!, messages.at(-1)!].map(
        ({ content }) => content[0]!.value,
      );
      const reply = replyOn(JSON.parse(last!.split('\n')[0]!));
      const explanation = /The author asks: (.*)/.exec(first!)?.[1];
      for (const piece of ['```json\n', JSON.stringify({ ...reply, explanation }), '\n```'])
        progress.report(new vscode.LanguageModelTextPart(piece));
      return Promise.resolve();
    },
  });
}
