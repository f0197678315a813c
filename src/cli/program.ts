import { Command } from 'commander';
import { withoutVncPassword } from '../core/errors.ts';
import { DEFAULT_OUT, manifest } from '../core/package.ts';
import { addAuthoringCommands } from './authoring-commands.ts';
import { addDesktopCommands } from './desktop-commands.ts';
import { addEvidenceCommands } from './evidence-commands.ts';
import { addLearningCommands } from './learning-commands.ts';
import { addModelCommands } from './model-commands.ts';
import {
  failOn,
  lazily,
  repeated,
  shard,
  variable,
  wholeNumber,
  withDesktop,
  withEngineOptions,
  withRunOptions,
} from './options.ts';

const { version, description } = manifest();

const READER_FILE = 'the file whose "reader" to use (default: models.config.yaml)';
const HISTORY = 'the history of runs (default: history.jsonl under --out)';
const ON_FAILURE = 'run this for each failed test, with its bug report on standard input';

export const program = new Command('deskhand')
  .description(description)
  .version(version)
  .exitOverride()
  .configureOutput({ outputError: (text, write) => write(withoutVncPassword(text)) });

program
  .command('init')
  .description('write a first suite and playbook that run as they are')
  .argument('[folder]', 'where to write them', '.')
  .action(lazily(() => import('./init.ts'), 'init'));

withRunOptions(
  program.command('run').description('run suites').argument('[paths...]', 'suites, or folders of *.suite.yaml', ['.']),
)
  .option('--last-failed', 'only the tests that failed in the last run under --out')
  .option('--shard <i/n>', 'run one part of the tests; "merge" joins the parts', shard)
  .option('--run-id <id>', 'with --shard: the same for all shards of one run, so that "merge" takes no others')
  .option('--times <file>', 'the times.json that shards are balanced by (default: the one under --out)')
  .option('--fail-on <statuses>', 'count healed or flaky tests as failures', failOn)
  .option('--on-failure <command>', ON_FAILURE)
  .option('--history <file>', HISTORY)
  .option('--watch', 'run again whenever a suite, playbook or skill changes')
  .option('--from <step>', 'start at this step (its number, FILE:LINE or text), on the desktop that "vm start" keeps')
  .option('--record', 'keep every frame, prompt and decision under --out', false)
  .action(lazily(() => import('./run.ts'), 'run'));

withEngineOptions(
  program
    .command('prove')
    .description('test the tests: withhold each action in turn, and name those that nothing notices')
    .argument('[paths...]', 'suites, or folders of *.suite.yaml', ['.']),
)
  .option('--grep <pattern>', 'only tests whose name matches')
  .option('--json', 'print the result as JSON')
  .action(lazily(() => import('./prove.ts'), 'prove'));

program
  .command('merge')
  .description('join the results of shards, and take in what they learnt')
  .argument('<dirs...>', "the shards' --out folders, or a folder of them")
  .option('--out <dir>', 'where the joined results go', DEFAULT_OUT)
  .option('--run-id <id>', 'take only shards that were run with this --run-id')
  .option('--on-failure <command>', ON_FAILURE)
  .option('--history <file>', HISTORY)
  .action(lazily(() => import('./run.ts'), 'merge'));

program
  .command('history')
  .description('list the failing, the flakiest and the slowest tests of earlier runs')
  .option('--out <dir>', 'where the runs wrote their results', DEFAULT_OUT)
  .option('--history <file>', HISTORY)
  .option('--json', 'print every run of every test as JSON')
  .action(lazily(() => import('./history.ts'), 'history'));

withEngineOptions(
  program
    .command('serve')
    .description('offer the workflows of a file over HTTP; the token is in DESKHAND_TOKEN')
    .argument('<file>', 'a workflow file'),
)
  .option('--port <n>', 'where to listen; 0 for any free port', wholeNumber(0, 65_535), 8700)
  .option('--host <address>', 'where to listen', '127.0.0.1')
  .option('--keys <dir>', 'where each Idempotency-Key is kept', '.deskhand/keys')
  .action(lazily(() => import('./serve.ts'), 'serve'));

program
  .command('check')
  .description('validate suites, playbooks and configuration, with no desktop or model')
  .argument('[paths...]', 'files or folders', ['.'])
  .option('--var <name=value>', 'a variable that a run would be given; repeatable', variable)
  .action(lazily(() => import('./check.ts'), 'check'));

withDesktop(
  program
    .command('screenshot')
    .description('save a picture of a desktop')
    .argument('[file]', 'a PNG', 'screenshot.png')
    .option('--annotate', 'box and list every text that the reader sees')
    .option('--models <file>', READER_FILE)
    .option('--json', 'with --annotate: print JSON'),
).action(lazily(() => import('./screenshot.ts'), 'screenshot'));

const frames = (): Promise<typeof import('./frames.ts')> => import('./frames.ts');
program
  .command('locate')
  .description('find texts and targets in a picture, exactly as click does')
  .argument('<frame>', 'a PNG')
  .argument('[texts...]')
  .option('--target <yaml>', 'a target as a suite has it, such as "{ label: Email }"; repeatable', repeated)
  .option('--models <file>', READER_FILE)
  .option('--json', 'print JSON')
  .action(lazily(frames, 'locateTexts'));
withDesktop(program.command('inspect').description('list the texts and controls on a screen, each with its target'))
  .argument('[frame]', 'a PNG (default: the desktop)')
  .option('--out <file>', 'draw them on a copy of the screen')
  .option('--models <file>', READER_FILE)
  .option('--json', 'print JSON')
  .action(lazily(() => import('./inspect.ts'), 'inspect'));
program
  .command('compare')
  .description('judge pictures against a baseline, exactly as expect does with no model')
  .argument('<frames...>', 'PNGs, each judged alone')
  .requiredOption('--baseline <png>', 'a verified frame; repeatable', repeated)
  .option('--json', 'print JSON')
  .action(lazily(frames, 'compareFrames'));

addAuthoringCommands(program);
addLearningCommands(program);
addDesktopCommands(program);
addModelCommands(program);
addEvidenceCommands(program);
