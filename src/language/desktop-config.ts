import { unescape } from 'node:querystring';
import type { Size } from '../core/geometry.ts';
import * as s from './shapes.ts';
import { parseTree } from './yaml-tree.ts';

export interface VncUrl {
  host: string;
  port: number;
  user?: string;
  password?: string;
}

export type DesktopConfig =
  | { provider: 'local'; display: Size; base?: string }
  | {
      provider: 'lume';
      base: string;
      bootTimeoutMs: number;
      image: string;
      display: Size;
      cpus?: number;
      memoryGb?: number;
    }
  | { provider: 'vnc'; url: VncUrl; os?: 'macos' | 'linux'; compress?: boolean };
export type LumeConfig = Extract<DesktopConfig, { provider: 'lume' }>;

export const VNC_URL_FORM = 'vnc://[user]:password@host:port';

/** The password runs to the last "@", so it may hold any character, escaped or not. */
export function parseVncUrl(text: string): VncUrl | undefined {
  const [, user, password, host, port = '5900'] =
    /^vnc:\/\/(?:([^:@]*)(?::(.*))?@)?(\[[\da-f:]+\]|[\w.-]+)(?::(\d{1,5}))?\/?$/i.exec(text.trim()) ?? [];
  if (!host || Number(port) < 1 || Number(port) > 65_535) return undefined;
  return {
    host: host.replace(/^\[|\]$/g, ''),
    port: Number(port),
    user: user ? unescape(user) : undefined,
    password: password ? unescape(password) : undefined,
  };
}

const display = s.scalar('a size such as 1280x800', { type: 'string' }, (value): Size | undefined => {
  const [width = 0, height = 0] = (/^(\d+) ?[x×] ?(\d+)$/i.exec(value)?.slice(1) ?? []).map(Number);
  return Math.min(width, height) >= 200 && Math.max(width, height) <= 8192 ? { width, height } : undefined;
});

// The usual message would show the value, and with it the password.
const url = s.refine(
  s.text,
  (text, tree) => parseVncUrl(text) ?? s.refuse(tree, `"url" needs the form ${VNC_URL_FORM}.`),
);

const KEYS_OF = {
  local: ['display', 'base'],
  lume: ['base', 'image', 'display', 'cpus', 'memoryGb', 'bootTimeout'],
  vnc: ['url', 'os', 'compress'],
};
const DEFAULT_IMAGE = 'macos-tahoe-cua:26.5.2';

export const desktopShape = s.refine(
  s.object(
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
      os: s.choice('macos', 'linux'),
    },
    'provider',
  ),
  (fields, tree): DesktopConfig => {
    const { provider, cpus, memoryGb, image = DEFAULT_IMAGE, display: size = { width: 1280, height: 800 } } = fields;
    const stray = Object.keys(fields).find((key) => !['version', 'provider', ...KEYS_OF[provider]].includes(key));
    if (stray) s.refuse(tree, `The ${provider} provider takes ${KEYS_OF[provider].join(', ')}, not "${stray}".`);
    const missing = (key: string): never => s.refuse(tree, `The ${provider} provider needs "${key}". Add it.`);
    if (provider === 'local') return { provider, display: size, base: fields.base };
    if (provider === 'lume')
      return {
        provider,
        base: fields.base ?? missing('base'),
        bootTimeoutMs: fields.bootTimeout ?? 300_000,
        image,
        display: size,
        cpus,
        memoryGb,
      };
    return { provider, url: fields.url ?? missing('url'), os: fields.os, compress: fields.compress };
  },
);

export function parseDesktopConfig(source: string, path: string): DesktopConfig {
  return desktopShape.read(parseTree(source, path), 'A desktop');
}

/** Undefined where only the server can tell. */
export function osOf(config: DesktopConfig): 'macos' | 'linux' | undefined {
  return config.provider === 'vnc' ? config.os : config.provider === 'lume' ? 'macos' : 'linux';
}
