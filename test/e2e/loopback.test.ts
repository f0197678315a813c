// The guest has a network namespace of its own, so its loopback is not the host's. Making one takes root.
import { once } from 'node:events';
import { createServer } from 'node:http';
import { execa } from 'execa';
import { expect, onTestFinished, test } from 'vitest';
import { Progress } from '../../src/core/progress.ts';
import { LoopbackForwards } from '../../src/vm/guest/loopback.ts';
import { GuestShell } from '../../src/vm/guest/shell.ts';
import { SshTransport } from '../../src/vm/guest/ssh.ts';
import { freePort } from '../../src/vm/host.ts';
import { makeProject, temporaryFolder } from '../support/project.ts';
import { sshUser, startMachine, startShell } from '../support/ssh-machine.ts';
import { standInLume } from '../support/stand-in-lume.ts';

const asRoot = test.runIf(process.getuid() === 0);

async function serve(answer, port = 0) {
  const server = createServer(answer).listen(port, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => void server.close().closeAllConnections());
  return server.address().port;
}

/** A shop that sends a stranger to a sign-in service on another port, and whose page asks an API on a third. */
async function startShop() {
  const seen = [];
  const ports = {};
  ports.api = await serve((_, response) => response.setHeader('access-control-allow-origin', '*').end('Seven parcels'));
  ports.other = await serve((_, response) => response.end('Private'));
  ports.signIn = await serve((_, response) =>
    response.writeHead(302, { location: `http://localhost:${ports.shop}/back` }).end(),
  );
  ports.shop = await serve(({ url, headers }, response) => {
    if (url === '/back') return response.writeHead(302, { location: '/', 'set-cookie': 'user=ada' }).end();
    if (!headers.cookie) return response.writeHead(302, { location: `http://localhost:${ports.signIn}/` }).end();
    if (url === '/') seen.push(`${headers.host} ${headers.cookie}`);
    const script = `fetch('http://localhost:${ports.api}').then((r) => r.text()).then((text) => (out.textContent = text))`;
    response
      .setHeader('content-type', 'text/html')
      .end(`<h1>Welcome back</h1><h2 id="out"></h2><script>${script}</script>`);
  });
  return { ports, seen };
}

const fetching = (port) =>
  `${process.execPath} -e "fetch('http://localhost:${port}').then((r) => r.text()).then(console.log)"`;
const suiteFor = ({ shop, other }) => ({
  timeout: '30s',
  tests: [
    {
      name: 'shops',
      steps: [
        { shell: `! ${fetching(shop)}` },
        { shell: `! ${fetching(other)}` },
        { open: `http://localhost:${shop}/`, see: ['Welcome back', 'Seven parcels'] },
        { shell: `! ${fetching(other)}` },
      ],
    },
  ],
});

asRoot(
  "under Lume, a page on the host's loopback opens with its cookies and redirects, and only for the run",
  async () => {
    const { ports, seen } = await startShop();
    const desktop = { provider: 'lume', base: 'deskhand-base', forward: [ports.api] };
    const project = makeProject(
      { 'a.suite.yaml': suiteFor(ports), 'vm/macos.yaml': desktop },
      standInLume({ ownNetwork: true }).env,
    );
    onTestFinished(() => project.cli('vm', 'stop', 'macos'));
    await project.cli('vm', 'start', 'macos');
    const run = await project.run('--vm', 'macos');
    expect([run.statuses, seen], run.output).toEqual([['passed'], [`localhost:${ports.shop} user=ada`]]);

    const closed = [ports.shop, ports.signIn, ports.api].map((port) => `! ${fetching(port)}`).join(' && ');
    project.write('a.suite.yaml', {
      tests: [
        { name: 'later', steps: [{ shell: `${closed} && echo yes > closed`, file: '~/closed', timeout: '30s' }] },
      ],
    });
    const later = await project.run('--vm', 'macos');
    expect(later.statuses, later.output).toEqual(['passed']);
  },
);

asRoot('so does it on a desktop with "ssh", whose password comes from the environment', async () => {
  const { ports, seen } = await startShop();
  const user = sshUser();
  const machine = await startMachine(user, { hasOwnNetwork: true });
  const desktop = {
    provider: 'vnc',
    url: machine.host.url.replace(':secret@', ''),
    passwordEnv: 'BOX_PASSWORD',
    ssh: machine.ssh,
    forward: [ports.api],
  };
  const files = { 'a.suite.yaml': suiteFor(ports), 'vm/box.yaml': desktop };
  expect(await makeProject(files, user.env).cli('run', '.', '--vm', 'box')).toMatchObject({
    exitCode: 2,
    output: expect.stringContaining('BOX_PASSWORD, which "passwordEnv" names, is not set'),
  });
  const run = await makeProject(files, { ...user.env, BOX_PASSWORD: 'secret' }).run('--vm', 'box');
  expect([run.statuses, seen], run.output).toEqual([['passed'], [`localhost:${ports.shop} user=ada`]]);
  await expect(
    execa('nsenter', ['--net', '--target', `${machine.server.pid}`, 'sh', '-c', fetching(ports.shop)]),
  ).rejects.toThrow('ECONNREFUSED');
});

asRoot(
  'a port that the guest serves, or may yet serve, is left to the guest, and a forward outlives a dropped connection',
  async () => {
    const user = sshUser();
    const sshd = await startShell({ HOME: temporaryFolder() }, { hasOwnNetwork: true });
    user.admit(sshd);
    const transport = new SshTransport({ destination: `${sshd.user}@127.0.0.1`, port: sshd.port }, user.env);
    onTestFinished(() => transport.close());
    const shell = new GuestShell(transport);
    const forwards = new LoopbackForwards(shell);
    const progress = new Progress();
    const answerAt = async (port) => String((await shell.try(fetching(port), progress)).output).trim();
    const serveInGuest = async (port) => {
      const script = `require('http').createServer((q, r) => r.end('guest')).listen(${port}, '127.0.0.1')`;
      const pid = Number(await shell.run(`${process.execPath} -e "${script}" & echo $!`, progress));
      onTestFinished(() => void process.kill(pid));
      await expect.poll(() => answerAt(port), { timeout: 60_000 }).toBe('guest');
    };

    const both = await serve((_, response) => response.end('host'));
    await serveInGuest(both);
    await forwards.add(both, progress);
    expect(await answerAt(both)).toBe('guest');
    const later = await freePort();
    await forwards.add(later, progress);
    await serveInGuest(later);

    const own = await serve((_, response) => response.end('host'));
    await forwards.add(own, progress);
    await transport.close();
    expect(await answerAt(own)).toBe('host');
    await forwards.end();
    expect(await answerAt(own)).toContain('ECONNREFUSED');
  },
);
