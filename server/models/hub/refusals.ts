// Says what a failed request means for the author.
import { advice } from '../../system/advice';
import { ExpectedError, InputError, messageOf } from '../../system/errors';
import { giveFolder } from './remedies';
import { PassingError } from './retries';
import { followsEditorProxy } from './route';
import { type Token, tokenPath } from './settings';

export interface Refusal {
  model: string;
  host: string;
  /** False for a host that the hub redirected to. */
  atEndpoint: boolean;
  status: number;
  header: (name: string) => string | undefined;
  token?: Token;
}

const UNTRUSTED = /CERT|UNABLE_TO_VERIFY|INVALID_CA/;

export function explain({ model, host, atEndpoint, status, header, token }: Refusal): Error {
  const answered = `${host} answered ${status} for ${model}`;
  const code = header('x-error-code');
  const reason = header('x-error-message');
  // The hub gives its reason in one of these headers. A firewall or a storage host gives neither.
  const fromHub = code !== undefined || reason !== undefined;
  if (code === 'RevisionNotFound') {
    return new InputError(`${answered}: it has no such revision. Check the branch, tag or commit.`);
  }
  if (!fromHub && (status === 403 || (status === 401 && !atEndpoint))) {
    return new ExpectedError(
      `${answered} with none of the hub's reasons, so a firewall, proxy or mirror is likely ` +
        `blocking the download. ${wayRound(host)}`,
    );
  }
  if (status === 401 || status === 403) {
    const remedy = token
      ? `check that the token in ${token.place} is valid and may read it`
      : `save a token that may read it in ${tokenPath()}${advice({ editor: '', terminal: ', or set HF_TOKEN' })}`;
    if (code === 'GatedRepo') {
      return new InputError(
        `${answered}: the model is gated. Accept its terms on its page, and ${remedy}.`,
      );
    }
    // The hub answers 401 alike for a private model and for one that does not exist.
    const said = status === 403 && reason ? ` ("${printable(reason)}")` : '';
    return new InputError(
      `${answered}${said}. Check the name or folder; if the model is private, ${remedy}.`,
    );
  }
  if (status === 404 && (atEndpoint || fromHub)) {
    return new InputError(
      `${answered}: there is no such model, nor a folder of that name. Check the spelling.`,
    );
  }
  const retryAfter = secondsIn(header('retry-after'));
  if (status === 429) {
    const wait = secondsToReset(header('ratelimit')) ?? retryAfter;
    const when = wait ? `in ${wait} seconds` : 'in a few minutes';
    const more = token ? '' : `, or save a token in ${tokenPath()} for a higher limit`;
    return new PassingError(`${answered}: too many requests. Try again ${when}${more}.`, wait);
  }
  return status >= 500
    ? new PassingError(`${answered}: the server is in trouble. Try again later.`, retryAfter)
    : new ExpectedError(`${answered}. Check ${networkSettings()}.`);
}

/** For a request that got no reply from `host`. */
export function explainSilence(model: string, host: string, error: unknown): Error {
  const failed = `Cannot reach ${host} to download ${model}`;
  // undici has the status of a refused tunnel in its message alone.
  const status = Number(/^Proxy response \((\d+)\)/.exec(messageOf(error))?.[1]);
  if (status === 401 || status === 407) {
    const other = followsEditorProxy() ? ', or set http.proxyAuthorization' : '';
    return new ExpectedError(
      `${failed}: the proxy wants a valid name and password (${status}). Write ` +
        `${proxySetting()} as http://user:password@host:port${other}.`,
    );
  }
  if (status < 500) {
    return new ExpectedError(`${failed}: the proxy refused (${status}). ${wayRound(host)}`);
  }
  const { code = '', message } = rootOf(error);
  if (UNTRUSTED.test(code)) {
    const remedy = advice({
      editor: 'leave the setting http.systemCertificates on, and run Restart Server',
      terminal: 'or name its file in NODE_EXTRA_CA_CERTS',
    });
    return new ExpectedError(
      `${failed}: a certificate on the way is not trusted (${message}). If your network inspects ` +
        `traffic, add its root certificate to the system's, ${remedy}.`,
    );
  }
  // When every address of a host fails, Node's error has a code and no message.
  const cause = status ? `the proxy answered ${status}` : message || code;
  return new PassingError(
    `${failed} (${cause}). Check the connection, ${networkSettings()}, or ${giveFolder()}.`,
  );
}

/** What decides where a request goes. */
export function networkSettings(): string {
  return `${proxySetting()} and ${advice({ editor: 'the environment variable ', terminal: '' })}HF_ENDPOINT`;
}

function proxySetting(): string {
  if (followsEditorProxy()) return 'the setting http.proxy';
  return advice({ editor: 'HTTPS_PROXY (http.proxySupport is off)', terminal: 'HTTPS_PROXY' });
}

function wayRound(host: string): string {
  return `Ask whoever runs the network to allow ${host}, check ${proxySetting()}, or ${giveFolder()}.`;
}

function rootOf(error: unknown): { code?: string; message: string } {
  if (!(error instanceof Error)) return { message: String(error) };
  return error.cause instanceof Error ? rootOf(error.cause) : error;
}

function printable(text: string): string {
  return text.replace(/[^ -~]/g, '').slice(0, 200);
}

/** `RateLimit: "resolvers";r=0;t=55` comes with every reply. Only a spent quota says to wait. */
function secondsToReset(rateLimit = ''): number | undefined {
  const waits = rateLimit
    .split(',')
    .filter((quota) => /;\s*r=0+\b/.test(quota))
    .flatMap((quota) => /;\s*t=(\d+)/.exec(quota)?.[1] ?? []);
  // In whole seconds, the reset may be up to one later than it says.
  return waits.length > 0 ? Math.max(...waits.map(Number)) + 1 : undefined;
}

/** `Retry-After` is a number of seconds or a date. */
function secondsIn(retryAfter = ''): number | undefined {
  if (/^\d+$/.test(retryAfter)) return Number(retryAfter);
  const seconds = retryAfter.endsWith('GMT') ? (Date.parse(retryAfter) - Date.now()) / 1000 : NaN;
  return seconds > 0 ? Math.ceil(seconds) : undefined;
}
