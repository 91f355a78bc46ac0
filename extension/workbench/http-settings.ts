// The editor applies these to its own process, and a forked one has to be told.
import * as vscode from 'vscode';
import type { MessageConnection } from 'vscode-jsonrpc/node';
import { HttpSettings } from '../../server/protocol';

const NAMES = [
  'proxy',
  'noProxy',
  'proxyAuthorization',
  'proxySupport',
  'proxyStrictSSL',
  'systemCertificates',
];

/** Sends the server the editor's `http` settings, now and whenever they change. */
export function shareHttpSettings(connection: MessageConnection): vscode.Disposable {
  const send = async (): Promise<void> => {
    try {
      await connection.sendNotification(HttpSettings, userSettings());
    } catch {
      // The server is gone, and its successor is told when it starts.
    }
  };
  void send();
  return vscode.workspace.onDidChangeConfiguration((change) => {
    if (change.affectsConfiguration('http')) void send();
  });
}

/** Never a workspace's values: a cloned project must not choose who sees the hub's token. */
function userSettings(): Record<string, unknown> {
  const http = vscode.workspace.getConfiguration('http');
  return Object.fromEntries(
    NAMES.map((name) => {
      const values = http.inspect(name);
      return [name, values?.globalValue ?? values?.defaultValue];
    }),
  );
}
