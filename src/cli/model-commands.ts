import { Argument, Option, type Command } from 'commander';
import { DEFAULT_OUT } from '../core/package.ts';
import { lazily, wholeNumber, withDesktop } from './options.ts';

export function addModelCommands(program: Command): void {
  const load = (): Promise<typeof import('./models.ts')> => import('./models.ts');
  const models = program.command('models').description('get the three models, see how they stand, and try them');
  const about = (name: string, description: string): Command =>
    models
      .command(name, { isDefault: name === 'status' })
      .description(description)
      .option('--models <file>', 'the models to use (default: models.config.yaml)');
  about('pull', 'download the models; with none configured, first write a preset for this machine')
    .addOption(new Option('--preset <gb>', 'the preset to write').choices(['16', '32', '64']))
    .action(lazily(load, 'pull'));
  about('status', 'show each model, and the plan for memory')
    .option('--vm <name>', 'the desktop to plan beside')
    .option('--json', 'print JSON')
    .action(lazily(load, 'status'));
  withDesktop(about('test', 'ask each role questions whose answers are known, and measure it on ten goals'))
    .addArgument(new Argument('[roles...]', 'only these').choices(['navigator', 'verifier', 'reasoner']))
    .option('--goals <n>', 'try only the first of the goals; with 0, no desktop is needed', wholeNumber(0, 10), 10)
    .option('--out <dir>', 'the reports of the goals go to models-test in this folder', DEFAULT_OUT)
    .option('--json', 'print JSON')
    .action(lazily(() => import('./models-test.ts'), 'test'));
}
