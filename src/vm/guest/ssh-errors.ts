import { DeskhandError, type ErrorCode } from '../../core/errors.ts';
import type { SshAddress } from '../../language/desktop-config.ts';

const SHOWN_LINES = 3; // From the end of what ssh said.

const FIRST_FREE_PORT = 1024;

const REMEDIES: [RegExp, (target: string) => string][] = [
  [
    /IDENTIFICATION HAS CHANGED/,
    () => 'Its host key has changed. If you have replaced that machine, remove the old key with "ssh-keygen -R".',
  ],
  [/Host key verification failed/, (target) => `Its host key is not known. To check and accept it, run: ssh ${target}`],
  [
    /Permission denied|Too many authentication failures/,
    (target) =>
      `It refused your keys, and Deskhand never asks for a password. If your key has a passphrase, run "ssh-add". Otherwise run: ssh-copy-id ${target}`,
  ],
  [/Could not resolve hostname/, () => 'Correct the host in "ssh".'],
  [/Connection refused/, () => 'Start sshd there. On a Mac, switch on Remote Login.'],
];

const targetOf = ({ destination, port }: SshAddress): string => (port ? `-p ${port} ${destination}` : destination);

function failure(problem: string, log: string, remedy: string, code: ErrorCode = 'DESKTOP_UNAVAILABLE'): DeskhandError {
  const said = log.split(/\r?\n/).filter((line) => line.trim());
  return new DeskhandError(code, [`${problem} ${remedy}`, ...said.slice(-SHOWN_LINES)].join('\n'));
}

export function sshRefused(address: SshAddress, log: string): DeskhandError {
  const remedy = REMEDIES.find(([pattern]) => pattern.test(log))?.[1](targetOf(address));
  const otherwise = `Check that the machine is up, and that this asks you nothing: ssh ${targetOf(address)} true`;
  return failure(`Cannot log in to ${address.destination} by SSH.`, log, remedy ?? otherwise);
}

export function sshDropped({ destination }: SshAddress, log: string): DeskhandError {
  const remedy = 'The command may have run, so it is not sent again. Check the machine and the network.';
  return failure(`The SSH connection to ${destination} dropped.`, log, remedy, 'CONNECTION_DROPPED');
}

export function forwardRefused(port: number, log: string): DeskhandError {
  const remedy =
    port < FIRST_FREE_PORT
      ? `Only root may forward a port below ${FIRST_FREE_PORT}, so serve the app on a higher one.`
      : 'Its sshd needs "AllowTcpForwarding yes".';
  return failure(`The guest cannot reach port ${port} of this machine's loopback.`, log, remedy);
}
