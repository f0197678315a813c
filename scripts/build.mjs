// Compiles src/ to dist/, bundles the two pages, and writes the JSON Schemas from the same definitions that the parsers use.
import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { chmodSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { buildSync } from 'esbuild';

rmSync('dist', { recursive: true, force: true });
const tsc = createRequire(import.meta.url).resolve('typescript/bin/tsc');
execFileSync(process.execPath, [tsc, '--noCheck'], { stdio: 'inherit' });
buildSync({
  entryPoints: ['report', 'studio'].flatMap((page) =>
    ['main.tsx', 'style.css'].map((file) => ({ in: `src/browser/${page}/${file}`, out: page })),
  ),
  outdir: 'dist/browser',
  bundle: true,
  minify: true,
  format: 'esm',
  banner: { js: `/* This holds Preact.\n${readFileSync('node_modules/preact/LICENSE', 'utf8')}*/` },
});
chmodSync('dist/cli/main.js', 0o755);

// The cache is keyed by this, so that no build goes by what another one read.
const code = readdirSync('dist', { recursive: true }).filter((file) => file.endsWith('.js'));
const hash = createHash('sha256').update(readFileSync('package.json'));
for (const file of code.sort()) hash.update(readFileSync(`dist/${file}`));
writeFileSync('dist/build-id', hash.digest('hex'));

const { SCHEMAS } = await import('../dist/language/schemas.js');
mkdirSync('schemas', { recursive: true });
for (const [name, schema] of Object.entries(SCHEMAS))
  writeFileSync(`schemas/${name}.schema.json`, `${JSON.stringify(schema, null, 2)}\n`);
