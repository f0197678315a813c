import type { Command } from 'commander';
import { lazily, wholeNumber, withDesktop } from './options.ts';

export function addDesktopCommands(program: Command): void {
  const load = (): Promise<typeof import('./vm.ts')> => import('./vm.ts');
  const vm = program.command('vm').description('set up desktops, and keep one running between commands');
  const about = (name: string, description: string): Command =>
    vm
      .command(name)
      .description(description)
      .argument('[name]', 'the desktop in vm/NAME.yaml (default: macos on a Mac, else linux)')
      .option('--vm <name>', 'the same');
  about('setup', "install what the desktop needs, get and prepare Lume's base VM, and run a first test")
    .option('--create', "install macOS from Apple's own image instead of pulling one")
    .option('--ipsw <file>', 'the same, from this restore image of macOS 15 or 26')
    .option('--if-missing', 'do nothing if the base VM is there and prepared')
    .action(lazily(() => import('./vm-setup.ts'), 'setup'));
  about('list', "list desktops, and Lume's VMs").option('--json', 'print JSON').action(lazily(load, 'list'));
  about('start', 'keep a desktop running, for other commands to use').action(lazily(load, 'start'));
  about('stop', 'stop the kept desktop, and clear what killed runs left').action(lazily(load, 'stop'));
  about('save', 'make the kept desktop, signed in as it is, the base of new ones').action(lazily(load, 'save'));
  about('reset', 'replace the kept desktop with a clean one').action(lazily(load, 'reset'));
  about('view', 'watch the kept desktop in a VNC viewer')
    .option('--url', 'only print its address')
    .action(lazily(load, 'view'));

  withDesktop(program.command('doctor').description('check host, Lume, VM, VNC, models and memory'))
    .option('--models <file>', 'the models to check (default: models.config.yaml, if there is one)')
    .option('--desktop', 'also prove input and frames on a live guest')
    .option('--risky', "with --desktop: also try what is known to crash Apple's server, on clones of their own")
    .option('--idle <seconds>', 'with --risky: how long to wait before connecting again', wholeNumber(1, 3600), 65)
    .option('--json', 'print JSON')
    .action(lazily(() => import('./doctor.ts'), 'doctor'));
}
