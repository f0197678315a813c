// Each contender does an app's steps once, and gives the time of each step after the one that opens the app.
import { chmodSync, cpSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { packagePath } from '../../src/core/package.ts';
import { emptyResult } from '../../src/runner/results.ts';
import { browserOptions } from '../lib/browser.ts';
import { installed, peer, PEERS } from '../lib/peers.ts';
import { benchProject } from '../lib/project.ts';

const RELEASE = '69435cb';
const TIMELINE = new URL('timeline.mjs', import.meta.url).href;

export const testOf = (name, [first, ...rest]) => ({
  name,
  steps: [{ ...first, timeout: '60s' }, ...rest].map((step) => ({ ...step, dom: undefined })),
});

/** Its first run has neither a cache nor anchors. With `scale: 2`, the screen has twice the pixels each way. */
export function deskhand({ steps, url, password, reset }, { cli, hasSecret, hasTimeline, scale = 1 } = {}) {
  const login = hasSecret ? { secrets: ['PASSWORD'], vars: { url } } : { vars: { url, PASSWORD: password } };
  const project = benchProject({ 'a.suite.yaml': { ...login, tests: [testOf('steps', steps)] } }, cli);
  project.write('vm/screen.yaml', { provider: 'local', display: `${1280 * scale}x${800 * scale}` });
  project.env = { DESKHAND_WEBASSEMBLY: '1', PASSWORD: password, ...(scale > 1 && withScaledBrowser(project, scale)) };
  if (hasTimeline) project.env.NODE_OPTIONS = `${process.env.NODE_OPTIONS ?? ''} --import ${TIMELINE}`;
  return async () => {
    await reset();
    const { all, failed } = await project.cli('run', 'a.suite.yaml', '--vm', 'screen').catch((error) => error);
    if (failed || process.env.VERBOSE) console.log(all);
    if (failed)
      cpSync(join(project.folder, 'deskhand-results'), packagePath('deskhand-results/speed'), { recursive: true });
    const records = project.results().tests[0]?.attempts[0].steps ?? [];
    return {
      times: records
        .slice(1)
        .filter(({ status }) => status === 'passed')
        .map(({ durationMs }) => durationMs),
      failed,
      timeline: hasTimeline && JSON.parse(readFileSync(join(project.folder, 'timeline.json'), 'utf8')),
    };
  };
}

function withScaledBrowser(project, scale) {
  const script = `#!/bin/sh\nexec '${browserOptions().executablePath}' --force-device-scale-factor=${scale} "$@"\n`;
  project.write('bin/chromium', script);
  chmodSync(join(project.folder, 'bin/chromium'), 0o755);
  return { PATH: `${join(project.folder, 'bin')}:${process.env.PATH}` };
}

export function playwright({ steps, url, password, reset }) {
  const use = { viewport: { width: 1280, height: 713 }, launchOptions: browserOptions() };
  const project = benchProject({
    'playwright.config.mjs': `export default ${JSON.stringify({ use: { ...use, actionTimeout: 10_000 }, workers: 1, timeout: 120_000 })}`,
    'a.spec.mjs': readFileSync(packagePath('bench/speed/playwright.spec.mjs'), 'utf8'),
  });
  symlinkSync(join(PEERS, 'node_modules'), join(project.folder, 'node_modules'));
  return async () => {
    await reset();
    const values = { url, PASSWORD: password, 'run.id': emptyResult().runId };
    project.write(
      'steps.json',
      JSON.stringify(steps).replace(/\$\{([\w.]+)\}/g, (_, name) => values[name]),
    );
    await execa('node_modules/.bin/playwright', ['test'], { cwd: project.folder });
    return { times: JSON.parse(readFileSync(join(project.folder, 'times.json'), 'utf8')).slice(1) };
  };
}

/** The path of the last release's command, built from this repository's history. */
export const releasedCli = () =>
  installed(
    `deskhand-${RELEASE}/dist/cli/main.js`,
    ['git', 'clone', '-q', packagePath('.'), `deskhand-${RELEASE}`],
    ['git', '-C', `deskhand-${RELEASE}`, 'checkout', '-q', RELEASE],
    ['npm', 'ci', '--prefix', peer(`deskhand-${RELEASE}`), '--no-audit', '--no-fund', '--ignore-scripts'],
    ['npm', 'run', '--prefix', peer(`deskhand-${RELEASE}`), 'build'],
  );
