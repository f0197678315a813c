// The screens of the `apps` suites as `deskhand mcp` describes them: their size in tokens, and whether `step` takes their targets.
import { mkdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'yaml';
import { packagePath } from '../src/core/package.ts';
import { APP_SUITES } from './lib/app-suites.ts';
import { connectMcp, targetsIn, tokensIn } from './lib/mcp-client.ts';
import { benchProject } from './lib/project.ts';
import { median, Tally } from './lib/tally.ts';

const [STEPS, SCREEN_EVERY, TARGETS, MAX_TOKENS] = [7, 2, 8, 1500];

export async function run({ folders }) {
  const [tally, sizes, times] = [new Tally(), [], []];
  const count = (app, ...result) =>
    [app, 'all'].forEach((row) => tally.count(row, ...result.slice(0, row === app ? 3 : 2)));
  for (const app of folders.length > 0 ? folders : Object.keys(APP_SUITES)) {
    const [{ suite, start }, { folder }] = [APP_SUITES[app], benchProject()];
    const { tests } = parse(readFileSync(packagePath(suite), 'utf8'), { schema: 'failsafe' });
    mkdirSync(join(folder, 'app'));
    await start(join(folder, 'app'), async (vars) => {
      const flags = [
        '--suite',
        packagePath(suite),
        '--allow-shell',
        '--allow-open',
        '*',
        ...Object.entries(vars).flatMap(([name, value]) => ['--var', `${name}=${value}`]),
      ];
      const mcp = await connectMcp(folder, flags, { DESKHAND_HOME: join(folder, '.home') });
      let text;
      for (const [at, step] of tests
        .flatMap(({ steps }) => steps)
        .slice(0, STEPS)
        .entries()) {
        await mcp.step(step);
        if (at % SCREEN_EVERY) continue;
        const started = performance.now();
        ({ text } = await mcp.call('screen'));
        times.push(performance.now() - started);
        sizes.push(tokensIn(text));
        count(app, `Under ${MAX_TOKENS} tokens`, sizes.at(-1) < MAX_TOKENS, `${sizes.at(-1)} tokens\n${text}`);
        count(app, 'All but icons on one page', !/more lines/.test(text));
      }
      const targets = targetsIn(text);
      for (const hover of new Set(
        Array.from({ length: TARGETS }, (_, at) => targets[Math.floor(((at + 0.5) * targets.length) / TARGETS)]),
      )) {
        const { isError, text: answer } = await mcp.step({ hover, autoScroll: false, timeout: '3s' });
        count(app, 'Targets that step found', !isError, isError && `MISS ${JSON.stringify(hover)} ${answer}`);
      }
      await mcp.client.close();
    });
  }
  tally.print();
  console.log(
    `Tokens: median ${median(sizes)}, most ${Math.max(...sizes)}. Median time of "screen": ${Math.round(median(times))} ms.`,
  );
}
