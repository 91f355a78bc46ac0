// A stand-in for an OpenAI-compatible server, on loopback.
import { once } from 'node:events';
import { createServer, type IncomingHttpHeaders, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';
import { type Material, replyOn } from './replies';

export interface Heard {
  url: string;
  headers: IncomingHttpHeaders;
  body: Record<string, unknown>;
  rules: string;
  material: Material;
  at: number;
}
export type Act = (response: ServerResponse, heard: Heard) => void;

export const chunk = (delta: object, ending: string | null = null) =>
  `data: ${JSON.stringify({ choices: [{ index: 0, delta, finish_reason: ending }] })}\n\n`;

export const says =
  (content: string | object, ending = 'stop'): Act =>
  (response) => {
    const whole = typeof content === 'string' ? content : JSON.stringify(content);
    const pieces = [whole.slice(0, 9), whole.slice(9)].map((piece) => chunk({ content: piece }));
    response.writeHead(200, { 'content-type': 'text/event-stream' });
    response.end(`${pieces.join('')}${chunk({}, ending)}data: {"choices":[]}\n\ndata: [DONE]\n\n`);
  };

export const fails =
  (status: number, error: object, headers = {}): Act =>
  (response) =>
    void response.writeHead(status, headers).end(JSON.stringify({ error }));

export const obliges: Act = (response, heard) => says(replyOn(heard.material))(response, heard);

/** Each request gets the next of `acts`, and then a sound reply. */
export async function startChatServer(...acts: Act[]) {
  const heard: Heard[] = [];
  const server = createServer((request, response) => {
    if (request.method === 'GET') return void listModels(response);
    void text(request).then((sent) => {
      const body = JSON.parse(sent);
      const [rules, last] = [body.messages[0].content, body.messages.at(-1).content];
      const material = JSON.parse(last.split('\n')[0]);
      const { url = '', headers } = request;
      heard.push({ url, headers, body, rules, material, at: performance.now() });
      (acts.shift() ?? obliges)(response, heard.at(-1)!);
    });
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const close = () => void server.close().closeAllConnections();
  onTestFinished(close);
  return { url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`, heard, close };
}

function listModels(response: ServerResponse) {
  const list = { object: 'list', data: [{ id: 'mock-7b' }, { id: 'mock-1b' }] };
  response.writeHead(200, { 'content-type': 'application/json' }).end(JSON.stringify(list));
}
