import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { Ajv } from 'ajv';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { program } from '../../src/cli/program.ts';
import { parseDesktopConfig } from '../../src/language/desktop-config.ts';
import { parseModelsConfig } from '../../src/language/models-config.ts';
import { parsePlaybook } from '../../src/language/playbook.ts';
import { SCHEMAS } from '../../src/language/schemas.ts';
import { parseSuite } from '../../src/language/suite.ts';
import { parseWorkflows } from '../../src/language/workflows.ts';
import { blocksIn, PAGES } from '../support/manual.ts';
import { ROOT } from '../support/project.ts';

const KINDS = [
  [/\.suite\.yaml$/, 'suite', parseSuite],
  [/\.workflows\.yaml$/, 'workflows', parseWorkflows],
  [/^playbooks\//, 'playbook', parsePlaybook],
  [/^vm\//, 'desktop', parseDesktopConfig],
  [/^models\./, 'models', parseModelsConfig],
];
const ajv = new Ajv({ allowUnionTypes: true, code: { optimize: false } });
const filesUnder = (folder) => readdirSync(join(ROOT, folder), { recursive: true }).map((path) => join(folder, path));
const read = (path) => readFileSync(join(ROOT, path), 'utf8');
const shipped = ['examples', 'playbooks', 'presets', 'vm']
  .flatMap(filesUnder)
  .filter((path) => path.endsWith('.yaml'))
  .map((path) => ({
    page: path,
    file: path.replace(/^presets\//, 'models.').replace(/.*\/(?=playbooks\/)/, ''),
    source: read(path),
  }));

test.each([...blocksIn('yaml', 'yml'), ...shipped])(
  '$file in $page fits its schema, and parses',
  ({ file = '', source }) => {
    const [, kind, parseFile] = KINDS.find(([name]) => name.test(file)) ?? [];
    expect(kind, 'Begin the example with a comment that names its file.').toBeDefined();
    const validate = ajv.compile(SCHEMAS[kind]);
    expect(validate(parse(source)), JSON.stringify(validate.errors)).toBe(true);
    expect(() => parseFile(source, file)).not.toThrow();
  },
);

test('every link leads to a file, and to a heading in it', () => {
  const prose = (text) => text.replace(/^```[^]*?^```/gm, '');
  const headingsOf = (path) =>
    [...prose(read(path)).matchAll(/^#+ (.*)/gm)].map(([, title]) =>
      title
        .toLowerCase()
        .replace(/[^\w -]/g, '')
        .replaceAll(' ', '-'),
    );
  const broken = PAGES.flatMap(({ page, text }) =>
    [...prose(text).matchAll(/\]\((?!https?:)([^)#]*)#?([^)]*)\)/g)].flatMap(([link, file, heading]) => {
      const path = file ? join(dirname(page), file) : page;
      return existsSync(join(ROOT, path)) && (!heading || headingsOf(path).includes(heading)) ? [] : `${page}: ${link}`;
    }),
  );
  expect(broken).toEqual([]);
});

test('every command in an example is one, and has its flags', () => {
  const lines = blocksIn('sh').flatMap(({ source }) => source.match(/(?<=(?:^|\s)deskhand )[a-z][^#&\n]*/gm) ?? []);
  expect(lines.length).toBeGreaterThan(30);
  for (const line of lines.filter((each) => !each.includes(' -- '))) {
    let [command, words] = [program, line.trim().split(/\s+/)];
    const named = () => command.commands.find((each) => each.name() === words[0]);
    while (named()) [command, words] = [named(), words.slice(1)];
    expect(command, line).not.toBe(program);
    const flags = words.filter((word) => word.startsWith('--'));
    expect(
      [command, ...command.commands].flatMap(({ options }) => options.map(({ long }) => long)),
      line,
    ).toEqual(expect.arrayContaining(flags));
  }
});

test('every message that has a remedy in the manual is one that Deskhand gives', () => {
  const source = filesUnder('src')
    .filter((path) => path.endsWith('.ts'))
    .map(read)
    .join('\n');
  const cells = read('docs/troubleshooting.md').match(/^\| `[^|]*/gm);
  const messages = cells.flatMap((cell) => cell.match(/`[^`]+`/g)).map((each) => each.slice(1, -1));
  expect(messages.length).toBeGreaterThan(30);
  expect(messages.filter((message) => !source.includes(message))).toEqual([]);
});
