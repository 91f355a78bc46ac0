import { execFile } from 'node:child_process';
import { X509Certificate } from 'node:crypto';
import { readdir, readFile } from 'node:fs/promises';
import { delimiter, join } from 'node:path';
import tls from 'node:tls';
import { promisify } from 'node:util';
import { powerShell } from '../../system/machine';

const PEM = /-----BEGIN CERTIFICATE-----[^-]+-----END CERTIFICATE-----/g;
const BUNDLES = [
  '/etc/ssl/certs/ca-certificates.crt',
  '/etc/pki/ca-trust/extracted/pem/tls-ca-bundle.pem',
  '/etc/ssl/ca-bundle.pem',
  '/etc/ssl/cert.pem',
];
/** The user's view of the root store takes in the machine's, and those of group policy. */
const LIST_WINDOWS_ROOTS =
  "foreach ($root in Get-ChildItem Cert:\\CurrentUser\\Root) { '-----BEGIN CERTIFICATE-----'; " +
  "[Convert]::ToBase64String($root.RawData, 'InsertLineBreaks'); '-----END CERTIFICATE-----' }";

/** Node's authorities, those of NODE_EXTRA_CA_CERTS, and with `system` the system's. */
export async function trustedCertificates({ system }: { system: boolean }): Promise<string[]> {
  // Naming any authority makes Node drop its own and the extra ones, so they are named too.
  const extra = process.env.NODE_EXTRA_CA_CERTS;
  const texts = [extra ? await textOf(extra) : '', ...(system ? await systemStore() : [])];
  // Most of a store repeats Node's list, and parsing a certificate holds up the server's thread.
  const known = new Set(tls.rootCertificates.map(withoutSpace));
  const added = [...new Set(texts.flatMap((text) => text.match(PEM) ?? []))].filter(
    (pem) => !known.has(withoutSpace(pem)) && isCurrent(pem),
  );
  return [...tls.rootCertificates, ...added];
}

/** A store that cannot be read is empty: most downloads need none of it. */
async function systemStore(): Promise<string[]> {
  // Node has this from 22.15. Node 20, which VS Code 1.96 runs on, has no way to the store.
  const { getCACertificates } = tls as { getCACertificates?: (store: 'system') => string[] };
  try {
    if (getCACertificates) return getCACertificates('system');
    if (process.platform === 'darwin') {
      return [await outputOf('/usr/bin/security', ['find-certificate', '-a', '-p'])];
    }
    if (process.platform === 'win32') {
      const flags = ['-NoProfile', '-NonInteractive', '-Command'];
      return [await outputOf(powerShell(), [...flags, LIST_WINDOWS_ROOTS])];
    }
    return await Promise.all((await openSslFiles()).map(textOf));
  } catch {
    return [];
  }
}

async function openSslFiles(): Promise<string[]> {
  const { SSL_CERT_FILE: bundle, SSL_CERT_DIR: folders } = process.env;
  const files = bundle ? [bundle] : [...BUNDLES];
  for (const folder of folders?.split(delimiter) ?? []) {
    const names = await readdir(folder).catch(() => []);
    files.push(...names.map((name) => join(folder, name)));
  }
  return files;
}

async function outputOf(program: string, words: string[]): Promise<string> {
  // Windows PowerShell cannot load its certificate drive from the modules of PowerShell 7.
  const env = Object.fromEntries(
    Object.entries(process.env).filter(([name]) => name.toLowerCase() !== 'psmodulepath'),
  );
  const options = { env, timeout: 30_000, maxBuffer: 2 ** 26, windowsHide: true };
  return (await promisify(execFile)(program, words, options)).stdout;
}

function withoutSpace(pem: string): string {
  return pem.replace(/\s/g, '');
}

function textOf(path: string): Promise<string> {
  return readFile(path, 'utf8').catch(() => '');
}

/** Stores keep expired roots, and one of those can be chosen over its renewal. */
function isCurrent(pem: string): boolean {
  try {
    return Date.parse(new X509Certificate(pem).validTo) > Date.now();
  } catch {
    return false;
  }
}
