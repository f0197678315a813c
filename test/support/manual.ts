import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT } from './project.ts';

export const PAGES = [
  'README.md',
  ...readdirSync(join(ROOT, 'docs')).flatMap((name) => (name.endsWith('.md') ? `docs/${name}` : [])),
].map((page) => ({
  page,
  text: readFileSync(join(ROOT, page), 'utf8'),
}));

/** The code blocks in these languages. A first line that is a comment gives the name of its file. */
export const blocksIn = (...languages) =>
  PAGES.flatMap(({ page, text }) =>
    [...text.matchAll(/^```(\w*)\n([^]*?)^```/gm)]
      .filter(([, language]) => languages.includes(language))
      .map(([, , source]) => ({ page, source, file: /^(?:#|\/\/) (\S+)\n/.exec(source)?.[1] })),
  );
