import { once } from 'node:events';
import { join } from 'node:path';
import { DeskhandError, messageOf } from '../core/errors.ts';
import { isLoopback } from '../core/names.ts';
import { parseWorkflows } from '../language/workflows.ts';
import { readSource } from '../language/yaml-tree.ts';
import { printable } from '../report/terminal.ts';
import { describeUpdate } from '../report/wording.ts';
import { unusableVars } from '../runner/plan.ts';
import { Run, type RunSettings } from '../runner/run.ts';
import { DesktopSession } from '../runner/session.ts';
import { Dispatcher } from '../serve/dispatcher.ts';
import { buildServer } from '../serve/http.ts';
import { KeyStore } from '../serve/keys.ts';
import { unconfirmableAmong } from '../serve/unconfirmable.ts';
import { interruptibleProgress } from './interrupt.ts';

interface Flags extends RunSettings {
  port: number;
  host: string;
  keys: string;
  screenshots: boolean;
  var?: Map<string, string>;
}

export async function serve(path: string, { var: vars = new Map<string, string>(), ...flags }: Flags): Promise<void> {
  const file = parseWorkflows(await readSource(path), path);
  const token = process.env.DESKHAND_TOKEN?.trim();
  const remedy = 'Export a long random text, such as the output of: openssl rand -hex 24';
  if (!token) throw new DeskhandError('BAD_OPTION', `DESKHAND_TOKEN is not set. ${remedy}`);
  // No program that a step starts is to inherit it.
  delete process.env.DESKHAND_TOKEN;
  const log = (text: string): void => console.log(printable(text));
  const settings = { ...flags, screenshots: flags.screenshots && ('failure' as const), keepsTrying: true };
  const run = await Run.open(file.suite, settings, { notify: log, warn: log }, async (validator) => {
    await validator.workflows(file, vars);
    const [unusable] = unusableVars(vars, [file.suite], validator.variablesUsed);
    if (unusable) throw unusable;
    const problem = 'This step cannot be undone. Serve with --allow-irreversible to permit it.';
    if (validator.firstIrreversible && !flags.allowIrreversible)
      throw new DeskhandError('BAD_OPTION', problem, validator.firstIrreversible);
  });
  const dispatcher = new Dispatcher(new DesktopSession(run), { file, vars, out: flags.out, log });
  const server = buildServer({
    file,
    dispatcher,
    objectionsTo: (workflow, values) => unconfirmableAmong(run, file, workflow, new Map([...vars, ...values])),
    token,
    log,
    keys: new KeyStore(join(flags.keys, file.suite.service)),
  });
  const progress = interruptibleProgress();
  try {
    const url = await server.listen({ host: flags.host, port: flags.port }).catch((error: unknown) => {
      throw new DeskhandError('BAD_OPTION', `Cannot listen there: ${messageOf(error)}. Give another --port or --host.`);
    });
    log(`Listening on ${url}`);
    if (!isLoopback(flags.host))
      log('Warning: other machines can reach this, and nothing is encrypted. Put a TLS proxy in front of it.');
    await dispatcher.start(progress);
    if (!progress.signal.aborted) await once(progress.signal, 'abort');
  } finally {
    await dispatcher.stop();
    await server.close();
    for (const update of (await run.finish()).filter(describeUpdate))
      log(`${update.file}${flags.frozen ? ' (not written)' : ''}: ${describeUpdate(update)}`);
  }
}
