import * as s from './shapes.ts';
import { parseTree } from './yaml-tree.ts';

export const ROLES = ['navigator', 'verifier', 'reasoner'] as const;
export type Role = (typeof ROLES)[number];

const url = s.scalar('a URL such as "http://127.0.0.1:11434"', { type: 'string' }, (value) =>
  /^https?:\/\//i.test(value) && URL.canParse(value) ? new URL(value) : undefined,
);

const role = s.refine(
  s.object(
    {
      api: s.choice('ollama', 'openai'),
      url,
      model: s.text,
      dialect: s.described('How the navigator writes its actions', s.choice('ui-tars-1.5', 'ui-tars-1.0')),
      apiKeyEnv: s.described(
        'The environment variable that holds the key',
        s.matching('the name of an environment variable', /^[A-Za-z_]\w*$/),
      ),
      maxWidth: s.described('Screenshots are scaled down to this width', s.number(224, 8192)),
      timeout: s.described('For one call', s.duration),
    },
    'api',
    'url',
    'model',
  ),
  (fields, { position }) => ({ ...fields, position }),
);

export const modelsShape = s.object({
  version: s.version,
  navigator: role,
  verifier: role,
  reasoner: role,
  allowedHosts: s.described('Any host but loopback must be listed', s.list(s.text)),
});

export type RoleConfig = s.ValueOf<typeof role>;
export type ModelsConfig = s.ValueOf<typeof modelsShape>;

export function parseModelsConfig(source: string, path: string): ModelsConfig {
  const tree = parseTree(source, path);
  return tree.kind === 'empty' ? {} : modelsShape.read(tree, 'A models file');
}
