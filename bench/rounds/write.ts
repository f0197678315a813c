// npx tsx bench/rounds/write.ts ROUND/APP SOCKET [CHECKOUT]
// Serves a new app to someone who writes its suite from screenshots, and notes how the first try of each step goes.
// Steps that the app already has are run first, and keep their notes, since a first try cannot be repeated.
//
//   curl --unix-socket SOCKET localhost/COMMAND --data-binary 'YAML'
//
// step     Runs a step, or a list of them up to the first that fails.
// hand     Does the last step's work with coordinates. These steps are not counted.
// correct  Replaces the last step, which was its writer's mistake, and runs the new one.
// wrong    Notes that the last step clicked the wrong thing.
// look     Only takes a screenshot, as each other command does too.
// end      Compares the app's data with what it should hold, and stops.
import { on } from 'node:events';
import { createServer } from 'node:http';
import { resolve } from 'node:path';
import { text } from 'node:stream/consumers';
import { packagePath } from '../../src/core/package.ts';
import { onStage } from '../lib/stage.ts';
import { hasSteps, loadApp, parseSteps, readEntries, writeEntries, type Entry } from './files.ts';

const [app, socket, checkout = packagePath('.')] = process.argv.slice(2);
const entries: Entry[] = hasSteps(app) ? readEntries(app) : [];
let pictures = 0;

async function runEntry({ run }, entry: Entry) {
  const failure = await run(entry.step);
  if (failure) entry.first = 'failed';
  return `${entries.length}. ${JSON.stringify(entry.step)} ${failure ? `FAILED: ${failure}` : 'worked'}`;
}

const COMMANDS = {
  async step(stage, steps) {
    const lines = [];
    for (const step of steps) {
      entries.push({ step });
      lines.push(await runEntry(stage, entries.at(-1)));
      if (entries.at(-1).first) break;
    }
    return lines;
  },
  async hand({ run }, steps) {
    const last = entries.at(-1);
    last.first ??= 'failed';
    last.byHand = [...(last.byHand ?? []), ...steps];
    const lines = [];
    for (const step of steps) lines.push(`By hand: ${JSON.stringify(step)} ${await run(step)}`);
    return lines;
  },
  async correct(stage, [step]) {
    return [await runEntry(stage, Object.assign(entries.at(-1), { step, first: 'mistake' }))];
  },
  wrong() {
    entries.at(-1).first = 'wrong click';
    return [];
  },
  look: () => [],
};

async function answer(stage, request) {
  const lines = await COMMANDS[request.url.slice(1)](stage, parseSteps(await text(request)));
  if (entries.length > 0) writeEntries(app, entries);
  const picture = packagePath(`deskhand-results/rounds/${app}/${++pictures}-after-step-${entries.length}.png`);
  await stage.screenshot(picture);
  const report = [...lines, `Screen: ${picture}`].join('\n');
  console.log(report);
  return report;
}

const server = createServer();
// The facts are written as the suite grows, so they are loaded at its end.
const facts = async (vars) => (await import(`./${app}.ts?ended`)).facts(vars);
const options = { checkout: resolve(checkout), service: 'app' };
let ending;
const problems = await onStage({ ...(await loadApp(app)), facts }, options, async (stage) => {
  for (const { step, byHand = [] } of entries)
    if (await stage.run(step)) for (const each of byHand) await stage.run(each);
  server.listen(socket);
  console.log(`Ready, with ${JSON.stringify(stage.vars)}`);
  for await (const [request, response] of on(server, 'request')) {
    if (request.url === '/end') return (ending = response);
    response.end(`${await answer(stage, request).catch(({ message }) => `Not done: ${message}`)}\n`);
  }
});
ending.end(`${problems.map((problem) => problem || 'Stored as meant').join('\n')}\n`);
server.close();
