import { execFileSync, fork } from 'node:child_process';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { CancellationTokenSource } from 'vscode-jsonrpc/node';
import { DIST } from '../../scripts/bundles';
import { connect } from '../../server/jobs/host/connection';
import {
  ask,
  type Listener,
  type Notice,
  type JobName,
  type RequestOf,
} from '../../server/protocol';

/** The bundled server, forked as the extension forks it, for the length of one test. */
export function forkServer() {
  const server = startServer();
  onTestFinished(() => void server.child.kill());
  return server;
}

export function startServer() {
  const child = fork(join(DIST, 'server.js'), { execArgv: [] });
  const connection = connect(child);
  child.on('exit', () => connection.dispose());
  return {
    child,
    ask: <Name extends JobName>(name: Name, request: RequestOf<Name>, listener?: Listener) =>
      ask(connection, name, request, listener),
    workers: () => processes().flatMap(({ pid, parent }) => (parent === child.pid ? [pid] : [])),
  };
}

export function isRunning(pid: number): boolean {
  return processes().some((process) => process.pid === pid);
}

/** A listener that keeps what it hears, and can cancel its request. */
export function recorder() {
  const notices: Notice[] = [];
  const source = new CancellationTokenSource();
  return {
    token: source.token,
    cancel: () => source.cancel(),
    onNotice: (notice: Notice) => void notices.push(notice),
    heard: <K extends Notice['kind']>(kind: K) =>
      notices.filter((notice): notice is Extract<Notice, { kind: K }> => notice.kind === kind),
  };
}

function processes() {
  const listing = 'Get-CimInstance Win32_Process | % { "$($_.ProcessId) $($_.ParentProcessId) R" }';
  const [program, ...words] =
    process.platform === 'win32'
      ? ['powershell.exe', '-NoProfile', '-Command', listing]
      : ['ps', '-A', '-o', 'pid=,ppid=,stat='];
  const lines = execFileSync(program!, words, { encoding: 'utf8' }).trim().split('\n');
  return lines
    .map((line) => line.trim().split(/\s+/))
    .filter(([, , state]) => !state!.startsWith('Z'))
    .map(([pid, parent]) => ({ pid: Number(pid), parent: Number(parent) }));
}
