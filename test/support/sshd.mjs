// A real sshd on loopback, with keys of its own. It lets this user in, to a home folder and environment of the test's choice.
import { execFileSync, spawn } from 'node:child_process';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { userInfo } from 'node:os';
import { join } from 'node:path';
import { shellLine } from '../../dist/core/shell.js';
import { freePort } from '../../dist/vm/host.js';

export function makeKey(path) {
  execFileSync('ssh-keygen', ['-q', '-t', 'ed25519', '-N', '', '-f', path]);
  return path;
}

/**
 * `start` is like `spawn`, for a caller that ends its processes itself. With `hasOwnNetwork`, the server and all that it runs
 * are in a network namespace of their own, as in a VM, and `proxy` is the ProxyCommand that reaches it.
 */
export async function startSshd(folder, env, start = spawn, hasOwnNetwork = false) {
  mkdirSync(folder, { recursive: true });
  // Root's sshd confines its helper there, and only the system's service makes it.
  if (process.getuid() === 0) mkdirSync('/run/sshd', { recursive: true });
  const [port, key, hostKey] = [await freePort(), makeKey(join(folder, 'key')), makeKey(join(folder, 'host-key'))];
  const variables = Object.entries(env).map(([name, value]) => `${name}=${value}`);
  const login = `${shellLine('cd', env.HOME)}; exec ${shellLine('env', '-i', ...variables)} /bin/sh -c "$SSH_ORIGINAL_COMMAND"`;
  // Many a shell's start-up files print something.
  writeFileSync(join(folder, 'login'), `echo Welcome; echo 'warning: no locale' >&2\n${login}\n`);
  const settings = {
    ListenAddress: `127.0.0.1:${port}`,
    HostKey: hostKey,
    AuthorizedKeysFile: `${key}.pub`,
    ForceCommand: `exec /bin/sh ${join(folder, 'login')}`,
    // Keeps the user's own start-up files out of it.
    SetEnv: `HOME=${env.HOME}`,
    PidFile: 'none',
    StrictModes: 'no',
    PermitUserRC: 'no',
    PermitRootLogin: 'yes',
  };
  const config = Object.entries(settings).map(([name, value]) => `${name} ${value}\n`);
  writeFileSync(join(folder, 'config'), config.join(''));
  const command = ['/usr/sbin/sshd', '-D', '-e', '-f', join(folder, 'config')];
  const isolation = ['unshare', '--net', 'sh', '-c', 'ip link set lo up && exec "$@"', '-'];
  const [program, ...args] = [...(hasOwnNetwork ? isolation : []), ...command];
  const server = start(program, args);
  let log = '';
  await new Promise((resolve, reject) => {
    server.stderr.on('data', (data) => (log += data).includes('Server listening') && resolve());
    server.on('close', () => reject(new Error(log))).on('error', reject);
  });
  return {
    server,
    proxy: hasOwnNetwork ? `nsenter --net --target ${server.pid} socat - TCP:127.0.0.1:${port}` : undefined,
    port,
    key,
    user: userInfo().username,
    knownHost: `[127.0.0.1]:${port} ${readFileSync(`${hostKey}.pub`, 'utf8')}`,
    logins: () => log.match(/Accepted publickey/g)?.length ?? 0,
  };
}
