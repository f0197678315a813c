import { dirname, resolve } from 'node:path';
import { formatChord } from '../core/keys.ts';
import { quoteForShell } from '../core/shell.ts';
import type { GuestOs } from '../desktop/keyboard.ts';
import { refuse } from '../engine/gate/gate.ts';
import { leavesApp } from '../engine/gate/keys.ts';
import { targetsOf, type ActionOf } from '../language/actions.ts';
import { dataIn, imagesOf } from '../language/checks.ts';
import { commandWords, pageToOpen } from '../language/commands.ts';
import { addressOf } from '../language/data.ts';
import { checksOf, templatesOf, type Step } from '../language/step.ts';
import type { Variables } from '../language/variables.ts';
import { isPlainlyBelow, isUnder } from './paths.ts';

/** What the person who started the server allows, by its flags and by the files that the project had then. */
export interface Grants {
  allowShell: boolean;
  /** Addresses, which stand for their whole site, and files or folders. "*" is any. */
  places: string[];
  /** As `launchOf` gives them. */
  launches: string[];
  secrets: string[];
}

type Fill = (template: string) => string;

const RUN_OR_TEST_ID = /\d{8,}/g;
const LOCAL_ADDRESS = /^(file|view-source|chrome|devtools):(\/|http)/i;
const ASK = 'Ask the person who starts "deskhand mcp" to add';

export const launchOf = ({ app, args, env }: Omit<ActionOf<'launch'>, 'kind'>, fill: Fill): string =>
  [
    ...(env?.size ? ['env', ...[...env].map((pair) => pair.join('='))] : []),
    ...(args ? [app, ...args] : commandWords(app)),
  ]
    .map((word) => fill(word).replace(RUN_OR_TEST_ID, '0'))
    .map((word) => (/^[\w./=-]+$/.test(word) ? word : quoteForShell(word)))
    .join(' ');

/** A `file:` or `javascript:` address has no site, so it stands for itself alone. */
export function siteOf(address: string): string {
  const url = URL.canParse(address) ? new URL(address) : undefined;
  return url && /^https?:$/.test(url.protocol) ? url.origin : address;
}

/** Every step passes this: those of the tool `step`, of suites that the tool `run` is given, and of the flows that they use. */
export function permit(grants: Grants, step: Step, variables: Variables, os: GuestOs): void {
  const { action, position } = step;
  const { fill } = variables;
  const secret = templatesOf(step)
    .typed.flatMap((text) => variables.secretsIn(text))
    .find((name) => !grants.secrets.includes(name));
  if (secret) refuse('secrets', `No suite listed ${secret} when the server started. ${ASK} --secret ${secret}`);
  for (const check of checksOf(step)) {
    for (const image of imagesOf(check)) requireFile(grants, image);
    // A path that the step itself is yet to extract could be any.
    if (check.kind === 'file') requireInHome(grants, variables.canFill(check.path) ? fill(check.path) : '/');
  }
  for (const { file, shell, http } of dataIn(checksOf(step))) {
    if (file) requireInHome(grants, variables.canFill(file) ? fill(file) : '/');
    if (shell && !grants.allowShell) refuse('shell', `This runs a command. ${ASK} --allow-shell`);
    // An address is put here again before each request.
    if (http && variables.canFill(http)) requireSite(grants, addressOf(variables.pieces(http)).href);
  }
  for (const { image } of targetsOf(action)) if (image) requireFile(grants, image);
  if (action?.kind === 'shell' && !grants.allowShell) refuse('shell', `This runs a command. ${ASK} --allow-shell`);
  if (action?.kind === 'launch') requireLaunch(grants, launchOf(action, fill));
  if (action?.kind === 'get') requireInHome(grants, fill(action.from));
  if (action?.kind === 'upload') requireFile(grants, resolve(dirname(position.file), fill(action.file)));
  if (action?.kind === 'put') {
    requireFile(grants, resolve(dirname(position.file), fill(action.from)));
    requireInHome(grants, fill(action.to ?? ''));
  }
  if (action?.kind === 'press' && !grants.allowShell && leavesApp(action.chord, os))
    refuse('keys', `${formatChord(action.chord)} leaves the app. ${ASK} --allow-shell`);
  // This stops a detour through the address bar that is made in good faith. Nothing can tell what else typing will do.
  const typed = action?.kind === 'type' || action?.kind === 'fill' ? fill(action.text).trim() : '';
  if (LOCAL_ADDRESS.test(typed)) requireSite(grants, typed);
  if (action?.kind !== 'open') return;
  const page = pageToOpen(fill(action.url), position);
  return 'path' in page ? requireFile(grants, page.path) : requireSite(grants, page.url);
}

function requireSite(grants: Grants, address: string): void {
  const site = siteOf(address);
  if (!grants.places.some((place) => place === '*' || siteOf(place) === site))
    refuse(
      'open',
      `No suite or playbook opened ${site} when the server started. ${ASK} --allow-open ${quoteForShell(site)}`,
    );
}

export function requireFile({ places }: Grants, path: string): void {
  if (!['.', ...places].some((place) => place === '*' || (!URL.canParse(place) && isUnder(place, path))))
    refuse('open', `${path} is hidden, or outside the project. ${ASK} --allow-open ${quoteForShell(path)}`);
}

function requireLaunch({ allowShell, launches }: Grants, command: string): void {
  if (!allowShell && !launches.includes(command))
    refuse(
      'launch',
      `No suite or playbook launched this when the server started. ${ASK} --allow-launch ${quoteForShell(command)}`,
    );
}

/** The local desktop's files are this machine's, and only its home folder is its own. */
function requireInHome({ allowShell }: Grants, path: string): void {
  if (!allowShell && !isPlainlyBelow(path))
    refuse('shell', `${path} is hidden, or outside the guest's home folder, unlike ~/notes.txt. ${ASK} --allow-shell`);
}
