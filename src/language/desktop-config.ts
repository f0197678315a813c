import { unescape } from 'node:querystring';
import { DeskhandError, hasCode } from '../core/errors.ts';
import type { Size } from '../core/geometry.ts';
import { literalPattern } from '../core/names.ts';
import * as s from './shapes.ts';
import { parseTree } from './yaml-tree.ts';

export interface VncUrl {
  host: string;
  port: number;
  user?: string;
  password?: string;
}

export interface SshAddress {
  /** "user@host", or a name from the user's own SSH settings. */
  destination: string;
  port?: number;
}

export interface VncHost {
  url: VncUrl;
  /** The environment variable that holds the password. */
  passwordEnv?: string;
  ssh?: SshAddress;
}

/** With `hosts`, its own address is that of the first. */
export interface VncConfig extends VncHost {
  provider: 'vnc';
  hosts?: VncHost[];
  os?: 'macos' | 'linux';
  compress?: boolean;
  forward?: number[];
}

export interface LumeConfig {
  provider: 'lume';
  base: string;
  bootTimeoutMs: number;
  image: string;
  display: Size;
  cpus?: number;
  memoryGb?: number;
  forward?: number[];
}

/** `name` is that of its file, without the extension. */
export type DesktopConfig = (LumeConfig | { provider: 'local'; display: Size; base?: string } | VncConfig) & {
  name?: string;
};

/** The same desktop once for each of its machines. */
export function eachHostOf({ hosts, ...config }: VncConfig): VncConfig[] {
  return hosts?.map((host) => ({ ...config, passwordEnv: undefined, ...host })) ?? [config];
}

const SIDE_PX = { min: 200, max: 8192 }; // No app fits on a smaller screen, and no larger frame is read.
const MAX_PORT = 65_535;

export const VNC_URL_FORM = 'vnc://[user]:password@host:port';

/** The password runs to the last "@", so it may hold any character, escaped or not. */
export function parseVncUrl(text: string): VncUrl | undefined {
  const [, user, password, host, port = '5900'] =
    /^vnc:\/\/(?:([^:@]*)(?::(.*))?@)?(\[[\da-f:]+\]|[\w.-]+)(?::(\d{1,5}))?\/?$/i.exec(text.trim()) ?? [];
  if (!host || Number(port) < 1 || Number(port) > MAX_PORT) return undefined;
  return {
    host: host.replace(/^\[|\]$/g, ''),
    port: Number(port),
    user: user ? unescape(user) : undefined,
    password: password ? unescape(password) : undefined,
  };
}

/** Nothing that passes can be taken for an option of ssh, or means anything to the shell of a ProxyCommand. */
export function parseSshAddress(text: string): SshAddress | undefined {
  const [, user = '', host, port] =
    /^(?:ssh:\/\/)?(\w[\w.@-]*@)?(\[[\da-f:]+\]|\w[\w.-]*)(?::(\d{1,5}))?$/i.exec(text.trim()) ?? [];
  if (!host || Number(port) < 1 || Number(port) > MAX_PORT) return undefined;
  return { destination: user + host.replace(/^\[|\]$/g, ''), ...(port && { port: Number(port) }) };
}

const display = s.scalar('a size such as 1280x800', { type: 'string' }, (value): Size | undefined => {
  const [width = 0, height = 0] = (/^(\d+) ?[x×] ?(\d+)$/i.exec(value)?.slice(1) ?? []).map(Number);
  return [width, height].every((side) => side >= SIDE_PX.min && side <= SIDE_PX.max) ? { width, height } : undefined;
});

// The usual message would show the value, and with it the password.
const url = s.refine(
  s.text,
  (text, tree) => parseVncUrl(text) ?? s.refuse(tree, `"url" needs the form ${VNC_URL_FORM}.`),
);

const SSH_FORM = '"ssh" needs the form user@host or user@host:port. Keys and other options go in ~/.ssh/config.';
const ssh = s.described(
  'vnc: user@host, for commands in the guest',
  s.refine(s.text, (text, tree) => parseSshAddress(text) ?? s.refuse(tree, SSH_FORM)),
);

// What stands here by mistake may be the password itself, so the message leaves it out.
const passwordEnv = s.described(
  'vnc: the environment variable that holds the password',
  s.refine(s.text, (text, tree) =>
    /^[A-Za-z_]\w*$/.test(text)
      ? text
      : s.refuse(tree, '"passwordEnv" needs the name of an environment variable, such as VNC_PASSWORD.'),
  ),
);

const hosts = s.refine(s.list(s.object({ url, passwordEnv, ssh }, 'url')), (all, tree) => {
  if (all.length === 0) s.refuse(tree, '"hosts" is empty. List a "url" for each worker.');
  const screens = all.map((each) => `${each.url.host.toLowerCase()}:${each.url.port}`);
  const twice = screens.find((screen, at) => screens.indexOf(screen) < at);
  if (twice) s.refuse(tree, `"hosts" lists ${twice} twice, and two workers cannot share a screen. Remove one.`);
  if (all.some((each) => !each.ssh !== !all[0]!.ssh))
    s.refuse(tree, 'A test may run on any of the "hosts". Give "ssh" for all of them, or for none.');
  return all;
});

const keys = s.object(
  {
    version: s.version,
    provider: s.choice('lume', 'local', 'vnc'),
    base: s.described('lume: the VM to clone. local: a name for what "vm save" keeps', s.name),
    bootTimeout: s.duration,
    image: s.described('lume: what "vm setup" pulls as the base', s.matching('IMAGE:TAG', /^\w[\w./-]*:\w[\w.-]*$/)),
    cpus: s.number(2, 64),
    memoryGb: s.number(4, 512),
    display: s.described('The screen size', display),
    compress: s.described('vnc: prefer ZRLE. By default, for any host but this one', s.flag),
    url,
    passwordEnv,
    ssh,
    forward: s.described(
      "lume, vnc: more ports of this machine's loopback that pages may reach",
      s.list(s.number(1, MAX_PORT)),
    ),
    hosts: s.described('vnc: one machine for each worker, in place of "url" and "ssh"', hosts),
    os: s.choice('macos', 'linux'),
  },
  'provider',
);

const DEFAULT_DISPLAY = { width: 1280, height: 800 };
const DEFAULT_BOOT_MS = 300_000;

/** The keys of each provider. vm/providers.ts says how each starts a desktop. */
const SETTINGS: Record<
  DesktopConfig['provider'],
  { takes: string[]; needs?: string; os?: 'macos' | 'linux'; defaults?: object }
> = {
  local: { takes: ['display', 'base'], os: 'linux', defaults: { display: DEFAULT_DISPLAY } },
  lume: {
    takes: ['base', 'image', 'display', 'cpus', 'memoryGb', 'bootTimeout', 'forward'],
    needs: 'base',
    os: 'macos',
    defaults: { display: DEFAULT_DISPLAY, image: 'macos-tahoe-cua:26.5.2', bootTimeoutMs: DEFAULT_BOOT_MS },
  },
  vnc: { takes: ['url', 'passwordEnv', 'ssh', 'hosts', 'os', 'compress', 'forward'], needs: 'url' },
};

export const desktopShape = s.refine(keys, ({ provider, ...fields }, tree) => {
  const { takes, needs, defaults } = SETTINGS[provider];
  const stray = Object.keys(fields).find((key) => key !== 'version' && !takes.includes(key));
  if (stray) s.refuse(tree, `The ${provider} provider takes ${takes.join(', ')}, not "${stray}".`);
  if (fields.hosts && (fields.url ?? fields.ssh))
    s.refuse(tree, 'With "hosts", each machine has its own "url" and "ssh". Move these into the list.');
  const { passwordEnv: shared } = fields;
  if (shared)
    fields.hosts &&= fields.hosts.map((host) => (host.url.password ? host : { passwordEnv: shared, ...host }));
  if (fields.hosts) delete fields.passwordEnv;
  Object.assign(fields, fields.hosts?.[0]);
  if ([fields, ...(fields.hosts ?? [])].some((host) => host.passwordEnv && host.url?.password))
    s.refuse(tree, 'With "passwordEnv", take the password out of "url".');
  if (fields.forward && provider === 'vnc' && !fields.ssh) s.refuse(tree, '"forward" goes through SSH. Add "ssh".');
  if (needs && !(needs in fields)) s.refuse(tree, `The ${provider} provider needs "${needs}". Add it.`);
  // In the order of `takes`, because a kept desktop is found by a fingerprint of this.
  const given = takes.filter((key) => key in fields) as (keyof typeof fields)[];
  const values = given.map((key) => [key === 'bootTimeout' ? 'bootTimeoutMs' : key, fields[key]]);
  return { provider, ...defaults, ...Object.fromEntries(values) } as DesktopConfig;
});

export function parseDesktopConfig(source: string, path: string): DesktopConfig {
  try {
    return desktopShape.read(parseTree(source, path), 'A desktop');
  } catch (error) {
    if (!hasCode(error, 'BAD_FILE') || !quotesPassword(error.message, source)) throw error;
    const remedy = `Write the address in quotes, as url: "${VNC_URL_FORM}". Better, leave the password out and name it with "passwordEnv".`;
    throw new DeskhandError('BAD_FILE', `This line cannot be read. ${remedy}`, error.position);
  }
}

/** YAML may have cut the password in parts, at a comma, a bracket or a "#". */
function quotesPassword(message: string, source: string): boolean {
  const passwords = [...source.matchAll(/vnc:\/*[^:@\s]*:((?:(?!vnc:).)*)(?=@)|vnc:\/*:(.*)/gi)].map(
    ([, one, other]) => one ?? other!,
  );
  const text = message.replaceAll(VNC_URL_FORM, '');
  const parts = passwords.flatMap((password) => password.split(/[\s,#{}[\]"'\\]+/)).filter(Boolean);
  return /vnc:/i.test(text) || parts.some((part) => new RegExp(`(?<!\\w)${literalPattern(part)}(?!\\w)`).test(text));
}

/** The environment variables that hold its passwords. */
export function passwordVariablesOf(config: DesktopConfig): string[] {
  return config.provider === 'vnc' ? eachHostOf(config).flatMap(({ passwordEnv }) => passwordEnv ?? []) : [];
}

/** Undefined where only the server can tell. */
export function osOf(config: DesktopConfig): 'macos' | 'linux' | undefined {
  return 'os' in config ? config.os : SETTINGS[config.provider].os;
}
