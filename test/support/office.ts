import { once } from 'node:events';
import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { onTestFinished } from 'vitest';
import { makeProject, ROOT } from './project.ts';

const OFFICE = join(ROOT, 'examples/office');
export const LOGIN = {
  SSO_PASSWORD: 'tuesday-lantern-42',
  SSO_TOTP: 'otpauth://totp/Example?secret=IRSXG23IMFXGIIDFPBQW24DMMU&period=10',
};

/** A copy of examples/office, with its apps running. `state` is what really happened in them. */
export async function startOffice() {
  const server = execa('node', ['apps/server.mjs', '0'], { cwd: OFFICE, env: { TOTP_PERIOD: '10' }, reject: false });
  onTestFinished(() => void server.kill());
  const site = String((await once(server.stdout, 'data'))[0]).trim();
  const api = (name, body) =>
    fetch(`${site}/api/${name}`, { method: 'POST', body: JSON.stringify(body) }).then((answer) => answer.json());
  const project = makeProject({}, LOGIN);
  cpSync(OFFICE, project.folder, { recursive: true });
  return {
    site,
    project,
    state: () => api('state'),
    breakWith: (...faults) => api('faults', faults),
    edit: (file, change) => project.write(file, change(project.read(file))),
    async run(suite, ...flags) {
      const own = suite === 'spreadsheet' ? [] : ['--var', `site=${site}`];
      const ran = await project.cli('run', `${suite}.suite.yaml`, ...own, ...flags);
      const files = Object.entries(project.snapshot('deskhand-results')).filter(([path]) => path.includes('/files/'));
      return { ...ran, ...project.results(), fetched: files.map(([, content]) => content).join('') };
    },
  };
}
