// The screens of the `apps` suites as `deskhand mcp` describes them: their size in tokens, and whether `step` takes their targets.
import { mkdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'yaml';
import { packagePath } from '../src/core/package.ts';
import { APP_SUITES } from './lib/app-suites.ts';
import { connectMcp, targetsIn, tokensIn } from './lib/mcp-client.ts';
import { benchProject } from './lib/project.ts';
import { formatNumber, median, Tally } from './lib/tally.ts';

const [STEPS, SCREEN_EVERY, TARGETS, MAX_TOKENS] = [7, 2, 8, 1500];

export async function run({ folders }) {
  const [tally, sizes, times] = [new Tally(), [], []];
  const count = (row, hit, detail) => tally.count(row, 'Result', hit, detail);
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
        count(
          `Under ${formatNumber(MAX_TOKENS)} tokens`,
          sizes.at(-1) < MAX_TOKENS,
          `${app}, ${sizes.at(-1)} tokens\n${text}`,
        );
        count('All but icons on one page', !/more lines/.test(text));
      }
      const targets = targetsIn(text);
      for (const hover of new Set(
        Array.from({ length: TARGETS }, (_, at) => targets[Math.floor(((at + 0.5) * targets.length) / TARGETS)]),
      )) {
        const { isError, text: answer } = await mcp.step({ hover, autoScroll: false, timeout: '3s' });
        count('Targets that step found', !isError, isError && `MISS ${JSON.stringify(hover)} ${answer}`);
      }
      await mcp.client.close();
    });
  }
  const table = tally.table('`screen`');
  table.rows['Median tokens'] = { Result: formatNumber(median(sizes)) };
  table.rows['Most tokens'] = { Result: formatNumber(Math.max(...sizes)) };
  table.rows['Median time'] = { Result: `${(median(times) / 1000).toFixed(1)} s` };
  return [table];
}
