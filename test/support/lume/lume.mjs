// A stand-in for the `lume` program: its output, its log noise on standard output, and its exit codes.
import { spawnSync } from 'node:child_process';
import { appendFileSync, existsSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

const HOME = process.env.STAND_IN_LUME;
const quirks = JSON.parse(readFileSync(join(HOME, 'quirks'), 'utf8'));
const [command, ...args] = process.argv.slice(2);
const option = (flag) => (args.includes(flag) ? args[args.indexOf(flag) + 1] : undefined);
const log = (level, text) => console.log(`[${new Date().toISOString().slice(0, 19)}Z] ${level}: ${text}`);
const breach = (text) => appendFileSync(join(HOME, 'breaches'), `${text}\n`);
const pathOf = (name) => join(HOME, `${name}.json`);

function fail(message) {
  log('ERROR', `Failed error=${message}`);
  console.error(`Error: ${message}`);
  process.exit(1);
}
function save(vm) {
  writeFileSync(`${pathOf(vm.name)}.new`, JSON.stringify(vm));
  renameSync(`${pathOf(vm.name)}.new`, pathOf(vm.name));
}
const load = (name) =>
  existsSync(pathOf(name))
    ? JSON.parse(readFileSync(pathOf(name), 'utf8'))
    : fail(`Virtual machine not found: ${name}`);
const all = () =>
  readdirSync(HOME)
    .filter((file) => file.endsWith('.json'))
    .map((file) => load(file.slice(0, -5)));
const isRunning = ({ pid, foreign }) =>
  foreign || (existsSync(`/proc/${pid}/cmdline`) && readFileSync(`/proc/${pid}/cmdline`).length > 0);
const hasBooted = (vm) => isRunning(vm) && !!vm.ipAddress;

/** Lume asks lsof, and deletes the session file if that takes 5 s. A test makes it slow with a file in the guest. */
function seemsRunning(vm) {
  if ((vm.env && existsSync(join(vm.env.HOME, 'slow-lsof'))) || (quirks.slowLsof && isRunning(vm)))
    writeFileSync(join(HOME, `${vm.name}.lost`), '');
  return isRunning(vm) && !existsSync(join(HOME, `${vm.name}.lost`));
}

function print(vms) {
  log('INFO', 'Cleaned up stale session file name=[old]');
  const details = vms.map((vm) => ({
    ...{
      name: vm.name,
      os: 'macOS',
      cpuCount: 4,
      memorySize: 2 ** 33,
      diskSize: { allocated: 1, total: 2 },
      display: vm.display,
    },
    ...{
      status: seemsRunning(vm) ? 'running' : 'stopped',
      provisioningOperation: null,
      vncUrl: (isRunning(vm) && vm.vncUrl) || null,
    },
    ...{
      ipAddress: hasBooted(vm) && seemsRunning(vm) ? vm.ipAddress : null,
      sshAvailable: hasBooted(vm) ? !quirks.noPermission : null,
      locationName: 'home',
      sharedDirectories: null,
    },
  }));
  console.log(JSON.stringify(details, null, 2).replaceAll('/', '\\/').replaceAll('": ', '" : '));
}

function make(name, display = '1024x768') {
  if (existsSync(pathOf(name))) fail(`Virtual machine already exists with name: ${name}`);
  for (const percent of [10, 60, 100]) log('INFO', `Downloading ${percent}%`);
  save({ name, display });
}

const commands = {
  '--version': () => console.log(quirks.version ?? '0.5.3'),
  ls: () => print(all()),
  get: () => print([load(args[0])]),
  pull: () =>
    args[0].includes(':')
      ? make(args[1] ?? args[0].replace(':', '_'))
      : fail('Invalid image format. Expected format: name:tag'),
  ipsw: () => console.log(`https://updates.example/UniversalMac_${quirks.latest ?? '26.5.2'}_25F84_Restore.ipsw`),
  create: () => make(args[0], option('--display')),
  set: () =>
    isRunning(load(args[0]))
      ? fail(`Virtual machine is already running: ${args[0]}`)
      : save({ ...load(args[0]), display: option('--display') }),
  clone() {
    if (isRunning(load(args[0]))) fail(`Virtual machine is already running: ${args[0]}`);
    if (existsSync(pathOf(args[1]))) fail('Directory already exists');
    save({ name: args[1], display: load(args[0]).display });
  },
  delete() {
    if (!args.includes('--force')) return console.log('Deletion cancelled');
    if (isRunning(load(args[0]))) fail('Cannot modify the VM: the VM is running');
    rmSync(pathOf(args[0]));
  },
  // It signals itself, and the VM lives on.
  stop: () => process.exit(130),
  ssh() {
    const vm = load(args[0]);
    if (!seemsRunning(vm)) fail(`VM '${vm.name}' is not running`);
    if (!vm.ipAddress) fail(`VM '${vm.name}' has no IP address. Wait for it to boot completely.`);
    if (quirks.noPermission || quirks.noRemoteLogin) fail(`SSH is not available on VM '${vm.name}'`);
    const words = args.slice(option('-t') ? 3 : 1).join(' ');
    const { status, stdout } = spawnSync('/bin/sh', ['-c', `exec 2>&1; ${words}`], {
      env: vm.env,
      cwd: vm.env.HOME,
      input: '',
      maxBuffer: Infinity,
    });
    // Its client waits for the end before it reads the pipe, which holds no more than this.
    if (stdout.length > 64 * 1024) return void setInterval(() => undefined, 1000);
    process.stdout.write(stdout);
    process.exitCode = status;
  },
  async run() {
    const vm = load(args[0]);
    if (isRunning(vm)) breach('a second run of a live VM');
    if (!args.includes('--no-display')) breach('the native viewer, which shares the clipboard');
    if (!/^[A-Za-z0-9]{8}$/.test(option('--vnc-password') ?? '')) breach('no random VNC password');
    if (all().filter(isRunning).length >= 2)
      fail(
        'The number of virtual machines exceeds the limit. The maximum supported number of active virtual machines has been reached.',
      );
    await (
      await import('./virtual-machine.mjs')
    ).runVm({
      vm,
      vncPort: Number(option('--vnc-port') ?? 0),
      password: option('--vnc-password'),
      quirks,
      home: HOME,
      save,
      log,
      breach,
    });
  },
};

appendFileSync(join(HOME, 'calls'), `${JSON.stringify([command, ...args])}\n`);
if (process.env.LUME_TELEMETRY_ENABLED !== 'false') breach('telemetry is on');
if (!commands[command]) process.exit(64);
await commands[command]();
