import { execa } from 'execa';
import { createInterface } from 'node:readline/promises';
import { DeskhandError } from '../core/errors.ts';
import { packagePath } from '../core/package.ts';
import { knownDesktops } from '../runner/project.ts';
import { findKept, keyOf } from '../vm/kept/state.ts';
import { Lume } from '../vm/lume/cli.ts';
import { OPEN_TO_THE_NETWORK } from '../vm/lume/errors.ts';
import { notePreparation, preparationOf } from '../vm/lume/preparation.ts';
import { setUpBase } from '../vm/lume/setup.ts';
import { runFirstTest } from './first-test.ts';
import { interruptibleProgress } from './interrupt.ts';
import { chosen, type Flags } from './vm.ts';

interface SetupFlags extends Flags {
  create?: boolean;
  ipsw?: string;
  ifMissing?: boolean;
}

export async function setup(argument: string | undefined, flags: SetupFlags): Promise<void> {
  const { name, config } = await chosen(argument, flags);
  if (config.provider === 'vnc') return console.log(`${name} is an address, so there is nothing to set up.`);
  const lume = new Lume(process.env);
  if (config.provider === 'local') await runScript('setup-linux.sh');
  else await installLume(lume);
  const progress = interruptibleProgress();
  const isPrepared =
    config.provider === 'local' ||
    (!!(await lume.get(config.base, progress)) && (await preparationOf(config)) === 'done');
  if (flags.ifMissing && isPrepared) return;
  if (await findKept(keyOf(config)))
    throw new DeskhandError(
      'DESKTOP_UNAVAILABLE',
      `${name} is being kept, so no new one can be tested. Run: deskhand vm stop ${name}`,
    );
  if (config.provider === 'lume') {
    const show = (text: string): void => void process.stdout.write(text);
    await setUpBase(
      lume,
      config,
      { ...flags, show, waitForEnter: process.stdin.isTTY ? waitForEnter : undefined },
      progress,
    );
  }
  console.log('Running a first test.');
  await runFirstTest((await knownDesktops()).get(name) ?? name);
  if (config.provider === 'lume') {
    await notePreparation(config, 'done');
    console.log(OPEN_TO_THE_NETWORK);
  }
  console.log(`${name} is ready. To try all of its input, run: deskhand doctor --desktop --vm ${name}`);
}

async function installLume(lume: Lume): Promise<void> {
  if (lume.isInstalled) return;
  if (process.platform === 'darwin') return runScript('setup-macos.sh');
  throw new DeskhandError('DESKTOP_UNAVAILABLE', 'Lume needs a Mac with Apple Silicon. Here, use the linux desktop.');
}

async function runScript(script: string): Promise<void> {
  const { failed } = await execa('bash', [packagePath(`vm/${script}`)], { stdio: 'inherit', reject: false });
  if (failed) throw new DeskhandError('DESKTOP_UNAVAILABLE', `${script} failed, for the reason above.`);
}

async function waitForEnter(): Promise<void> {
  const lines = createInterface({ input: process.stdin, terminal: false });
  await lines[Symbol.asyncIterator]().next();
  lines.close();
}
