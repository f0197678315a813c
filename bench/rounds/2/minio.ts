// The console of MinIO, an object store: React with its own design system.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { freePort } from '../../../src/vm/host.ts';
import { installed, peer } from '../../lib/peers.ts';
import { USER, withServer } from '../../lib/web-apps.ts';

const OBJECTS = ['invoice-march.txt', 'invoice-april.txt', 'draft-notes.txt'];

/** Logs in, and returns a function that calls the console's API. */
async function client(url) {
  const json = { 'Content-Type': 'application/json' };
  const body = JSON.stringify({ accessKey: USER.name, secretKey: USER.password });
  const login = await fetch(`${url}/api/v1/login`, { method: 'POST', headers: json, body });
  const cookie = login.headers.getSetCookie()[0].split(';')[0];
  return async (path, data?) => {
    const sent = data instanceof FormData ? { body: data } : { body: JSON.stringify(data), headers: json };
    const request = { method: data ? 'POST' : 'GET', body: sent.body, headers: { ...sent.headers, cookie } };
    const response = await fetch(`${url}/api/v1/${path}`, request);
    const text = await response.text();
    if (!response.ok) throw new Error(`${path}: ${text}`);
    return text && JSON.parse(text);
  };
}

async function seed(url) {
  const api = await client(url);
  for (const name of ['accounts', 'scratch']) await api('buckets', { name });
  for (const name of OBJECTS) {
    const form = new FormData();
    form.append(`${name.length}`, new Blob([name]), name);
    await api(`buckets/accounts/objects/upload?prefix=${name}`, form);
  }
  for (const accessKey of ['olga', 'quentin']) {
    await api('users', { accessKey, secretKey: USER.password, groups: [], policies: ['readonly'] });
  }
}

export async function start(folder, work) {
  const create = ['micromamba', 'create', '-qy', '-p', peer('minio'), '-c', 'conda-forge'];
  const program = await installed('minio/bin/minio', [...create, 'minio-server=2025.01.20.14.49.07']);
  writeFileSync(join(folder, 'price-list.csv'), 'item,price\nrope,12\n');
  const env = {
    HOME: folder,
    MINIO_ROOT_USER: USER.name,
    MINIO_ROOT_PASSWORD: USER.password,
    MINIO_UPDATE: 'off',
    MINIO_CALLHOME_ENABLE: 'off',
    MINIO_BROWSER_LOGIN_ANIMATION: 'off',
  };
  const args = ['server', join(folder, 'data'), '--address', `127.0.0.1:${await freePort()}`];
  return withServer(
    (port) => execa(program, [...args, '--console-address', `127.0.0.1:${port}`], { env, reject: false }),
    async (url) => {
      await seed(url);
      return work({ folder, url });
    },
  );
}

export async function facts({ url }) {
  const api = await client(url);
  const names = (things) => things.map(({ name }) => name).sort();
  const bucket = await api('buckets/accounts');
  const { policies } = await api('policies');
  const { policy } = policies.find(({ name }) => name === 'auditors');
  const keys = await api('service-accounts');
  return [
    [names((await api('buckets')).buckets), ['accounts']],
    [
      names((await api('buckets/accounts/objects')).objects),
      ['invoice-april.txt', 'invoice-march.txt', 'price-list.csv'],
    ],
    [(await api('buckets/accounts/quota')).quota, 25 * 2 ** 30],
    [
      [bucket.access, bucket.details.tags],
      ['PUBLIC', { team: 'Buchhaltung' }],
    ],
    [
      JSON.parse(policy).Statement,
      [{ Effect: 'Allow', Action: ['s3:GetObject'], Resource: ['arn:aws:s3:::accounts/*'] }],
    ],
    [
      (await api('users')).users.map(({ accessKey, status }) => `${accessKey} ${status}`).sort(),
      ['olga enabled', 'quentin disabled'],
    ],
    [
      keys.map(({ accessKey, name, description }) => [accessKey, name, description]),
      [['nightly-backup', 'backup', 'Sauvegarde de nuit à Genève']],
    ],
  ];
}
