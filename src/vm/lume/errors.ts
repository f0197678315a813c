import { DeskhandError } from '../../core/errors.ts';

export const SETUP = 'Run: deskhand vm setup';
export const OLDEST_LUME = '0.5.3';
export const NEEDS_NEWER = `Deskhand needs Lume ${OLDEST_LUME} or later. Run: lume update --apply`;
export const OPEN_TO_THE_NETWORK =
  "Apple's VNC server listens on every network interface, behind a password of eight characters. Keep this Mac behind a firewall.";

const REMEDIES: [RegExp, string][] = [
  [
    /maximum supported number of active virtual machines/,
    'macOS runs two guests at most. "deskhand vm list" shows what is running. If nothing is, restart the Mac: it can lose count.',
  ],
  [/Virtual machine not found|VM '.*' not found/, `The VM is missing. ${SETUP}`],
  [
    /already running|the VM is running/,
    'Stop that VM with "lume stop NAME". If that exits with 130 and the VM lives on, end its "lume run" process.',
  ],
  [
    /not running/,
    'The VM has stopped. A client that connects to its VNC port can crash it, so keep viewers and port scanners away.',
  ],
  [/still being provisioned/, 'Wait until "lume create" has finished.'],
  [
    /not initialized|already exists/,
    'A pull that failed, as on a full disk, leaves part of a VM. Remove it with "lume delete NAME --force", or delete its folder under ~/.lume.',
  ],
  [/Could not bind to VNC port/, 'Another program has that port. Run again.'],
  [/SSH operation timed out/, 'The guest is overloaded or frozen. Give it more memory, or use fewer --workers.'],
  [/Invalid image format/, 'Write "image" as NAME:TAG.'],
  [/No space left/i, 'The disk is full. Free some space, as with "lume prune".'],
  [/keychain/i, 'Unlock the login keychain: security unlock-keychain login.keychain'],
  [/Unknown option/, `This Lume is too old. ${NEEDS_NEWER}`],
];

export function lumeFailed(command: string, log: string): DeskhandError {
  return new DeskhandError('DESKTOP_UNAVAILABLE', `"lume ${command}" failed.\n${explain(log)}`.trim());
}

/** Only errors are passed on: Lume logs the VNC password at INFO. */
function explain(log: string): string {
  const errors = log
    .split('\n')
    .filter((line) => line.trim() && !/\] (INFO|DEBUG):|vnc:\/\/|password[ =:]+\w/i.test(line));
  const remedy = REMEDIES.find(([pattern]) => pattern.test(log))?.[1];
  return [...errors.slice(-5), ...(remedy ? [remedy] : [])].join('\n');
}
