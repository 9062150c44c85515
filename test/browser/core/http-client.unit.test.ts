import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:https';
import type { AddressInfo } from 'node:net';
import tls from 'node:tls';
import { fetch } from 'undici';
import { expect, onTestFinished, test, vi } from 'vitest';
import { DEFAULT_SETTINGS } from '../../../src/store/settings/settings-schema.ts';

const REQUEST = 'req -x509 -newkey rsa:2048 -nodes -subj /CN=office -addext subjectAltName=IP:127.0.0.1 -keyout -';
const pem = execFileSync('openssl', REQUEST.split(' '), { stdio: 'pipe', encoding: 'utf8' });
const certificate = pem.slice(pem.indexOf('-----BEGIN CERTIFICATE'));

test.each([
  ['the system trusts it', true, (store: string) => (store === 'system' ? [certificate] : [])],
  ['only Node trusts it', true, (store: string) => (store === 'default' ? [certificate] : [])],
  ['neither trusts it', false, () => tls.rootCertificates.slice(0, 1)],
  ["Node cannot read the system's store", false, undefined],
])('where %s, a certificate is accepted: %s', async (_, isAccepted, getCACertificates) => {
  const original = Reflect.get(tls, 'getCACertificates');
  Object.assign(tls, { getCACertificates });
  onTestFinished(() => void Object.assign(tls, { getCACertificates: original }));
  vi.resetModules();
  const { certificateProblem, dispatcherFor } = await import('../../../src/browser/core/http-client.ts');
  const server = createServer({ key: pem, cert: pem }, (_, response) => response.end()).listen(0, '127.0.0.1');
  onTestFinished(() => void server.close());
  await once(server, 'listening');

  const url = new URL(`https://127.0.0.1:${(server.address() as AddressInfo).port}/`);
  const response = await fetch(url, { dispatcher: dispatcherFor(DEFAULT_SETTINGS, url) }).catch(() => undefined);
  expect([response?.ok ?? false, (await certificateProblem(url)) === undefined]).toEqual([isAccepted, isAccepted]);
});
