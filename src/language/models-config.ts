import { dirname, resolve } from 'node:path';
import * as s from './shapes.ts';
import { parseTree } from './yaml-tree.ts';

export const ROLES = ['navigator', 'verifier', 'reasoner'] as const;
export type Role = (typeof ROLES)[number];

const url = s.refine(
  s.scalar('a URL such as "http://127.0.0.1:11434"', { type: 'string' }, (value) =>
    /^https?:\/\//i.test(value) && URL.canParse(value) ? new URL(value) : undefined,
  ),
  (value, tree) =>
    value.username || value.password
      ? s.refuse(tree, 'A URL must hold no password. Name a key with "apiKeyEnv".')
      : value,
);

const role = s.refine(
  s.object(
    {
      api: s.choice('ollama', 'openai'),
      url,
      model: s.text,
      dialect: s.described(
        'How the navigator writes its actions',
        s.choice('ui-tars-1.5', 'ui-tars-1.0', 'computer-use'),
      ),
      coordinates: s.described(
        'With computer-use: "pixels" for Qwen2.5-VL and its kin',
        s.choice('thousandths', 'pixels'),
      ),
      apiKeyEnv: s.described(
        'The environment variable that holds the key',
        s.matching('the name of an environment variable', /^[A-Za-z_]\w*$/),
      ),
      maxWidth: s.described('Screenshots are scaled down to this width', s.number(224, 8192)),
      timeout: s.described('For one call', s.duration),
      sizeGb: s.described('The size of its weights, for a server that does not tell', s.number(0, 2048, 'number')),
    },
    'api',
    'url',
    'model',
  ),
  (fields, tree) => {
    if (fields.coordinates && fields.dialect !== 'computer-use')
      s.refuse(tree, '"coordinates" goes with "dialect: computer-use". For UI-TARS, the dialect decides them.');
    return { ...fields, position: tree.position, mayBeRemote: false };
  },
);

const reader = s.refine(
  s.object(
    {
      engine: s.choice('pp-ocr'),
      dir: s.described('A folder with its files, relative to this file, in place of the hub', s.text),
    },
    'engine',
  ),
  ({ engine, dir }, { position }) => ({ engine, position, dir: dir && resolve(dirname(position.file), dir) }),
);

export const modelsShape = s.refine(
  s.object({
    version: s.version,
    reader: s.described('A neural text reader, in place of the built-in one', reader),
    navigator: role,
    verifier: role,
    reasoner: role,
    allowedHosts: s.described('Any host but loopback must be listed', s.list(s.text)),
    allowedRemoteModels: s.described('Models that Ollama may run off this machine', s.list(s.text)),
    memoryGb: s.described('The memory to plan with, if not all that the host has', s.number(1, 4096, 'number')),
  }),
  ({ allowedRemoteModels = [], ...config }) => {
    for (const own of ROLES.flatMap((name) => config[name] ?? []))
      own.mayBeRemote = allowedRemoteModels.some((model) => model.toLowerCase() === own.model.toLowerCase());
    return config;
  },
);

export type ReaderConfig = s.ValueOf<typeof reader>;
export type RoleConfig = s.ValueOf<typeof role>;
export type ModelsConfig = s.ValueOf<typeof modelsShape>;

export function parseModelsConfig(source: string, path: string): ModelsConfig {
  const tree = parseTree(source, path);
  return tree.kind === 'empty' ? {} : modelsShape.read(tree, 'A models file');
}
