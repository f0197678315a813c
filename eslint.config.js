import js from '@eslint/js';
import typescript from 'typescript-eslint';
import own from './scripts/eslint-rules.mjs';

/** A folder of src/ may import only from those after it. */
const LAYERS = [
  'cli',
  'mcp',
  'studio',
  'authoring',
  'serve',
  'vitest',
  'api',
  'doctor',
  'eval',
  'report',
  'runner',
  'recording',
  'agent',
  'engine',
  'baseline',
  'playbook',
  'models',
  'vm',
  'desktop',
  'scene',
  'reader',
  'image',
  'language',
  'core',
];

const layering = LAYERS.slice(1).map((layer, index) => ({
  files: [`src/${layer}/**`],
  rules: {
    'no-restricted-imports': [
      'error',
      {
        patterns: [
          {
            regex: `^(\\.\\./)+(${LAYERS.slice(0, index + 1).join('|')})/`,
            message: 'Imports point down the layers, never up.',
          },
        ],
      },
    ],
  },
}));

export default typescript.config(
  { ignores: ['dist', 'deskhand-demo', 'deskhand-results'] },
  js.configs.recommended,
  {
    languageOptions: {
      globals: Object.fromEntries(
        ['process', 'console', 'Buffer', 'URL', 'performance', 'setInterval', 'setTimeout', 'fetch'].map((name) => [
          name,
          'readonly',
        ]),
      ),
    },
  },
  { files: ['**/*.{ts,tsx}'], extends: [typescript.configs.recommended] },
  {
    files: ['src/**/*.{ts,tsx}'],
    extends: [typescript.configs.recommendedTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
    plugins: { deskhand: own },
    rules: { 'deskhand/no-cycle': 'error', 'deskhand/named-thresholds': 'error' },
  },
  // These numbers are the protocol's own.
  { files: ['src/desktop/rfb/{zrle,pixel-format,handshake}.ts'], rules: { 'deskhand/named-thresholds': 'off' } },
  ...layering,
);
