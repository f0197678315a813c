// The stored figures of the benchmarks, and the tables that docs/benchmarks.md shows of them.
import { readFileSync, writeFileSync } from 'node:fs';
import { availableParallelism, cpus, type } from 'node:os';
import { join } from 'node:path';
import { execa } from 'execa';
import { format, resolveConfig } from 'prettier';
import { packagePath } from '../../src/core/package.ts';

export const FIGURES_FOLDER = packagePath('bench/figures');
export const PAGE = packagePath('docs/benchmarks.md');
export const MARKED_BLOCK = /^<!-- figures: (\S+) -->$.*?^<!-- end of figures -->$/gms;

export interface Table {
  /** The heading of the column that holds the names of the rows. */
  heading: string;
  /** Cells by row, and then by column. */
  rows: Record<string, Record<string, string>>;
}

export interface Figures {
  commit: string;
  hasUncommittedChanges?: boolean;
  /** Copied from the page, not written by a run. `commit` and `date` then say when the page got the figures. */
  isCarriedOver?: boolean;
  date: string;
  machine: string;
  /** What a reader must know about this measurement alone. The next run drops it. */
  note?: string;
  tables: Table[];
}

/** The name of the file that a run's figures belong in, or undefined for a partial run. */
export function figuresNameFor(benchmark, { folders = [], sample, reader, models }, env = {}) {
  if (sample !== undefined || reader || env.ORDERS || env.DROPS) return undefined;
  const parts = folders.join(' ');
  if (benchmark === 'flows' && env.LEARN_AT === '2x') return parts === 'values' ? 'flows-from-2x' : undefined;
  if (benchmark === 'flows' && parts === 'retina') return 'flows-to-2x';
  if (benchmark === 'flows' && parts === 'new') return env.CHECKOUT ? undefined : 'flows-new';
  if (['screens', 'scene', 'icons'].includes(benchmark) && parts === 'final') return `${benchmark}-first-sight`;
  if (benchmark === 'rounds' && parts === 'first') return 'rounds-first-sight';
  if (benchmark === 'reading' && parts) return benchmark;
  if (parts) return undefined;
  if (!models || benchmark === 'models') return benchmark;
  return benchmark === 'miniwob' ? 'miniwob-models' : undefined;
}

export async function provenanceNow(): Promise<Omit<Figures, 'tables'>> {
  const git = async (...args) => (await execa('git', args, { cwd: packagePath('.') })).stdout;
  return {
    commit: await git('rev-parse', '--short', 'HEAD'),
    hasUncommittedChanges: (await git('status', '--porcelain', '--', 'src')) !== '',
    date: new Date().toISOString().slice(0, 10),
    machine: `${availableParallelism()} cores of ${cpus()[0].model.trim()}, ${type()}, Node ${process.versions.node}`,
  };
}

export async function storeFigures(name: string, figures: Figures) {
  const path = join(FIGURES_FOLDER, `${name}.json`);
  writeFileSync(path, await formatted(JSON.stringify(figures, null, 2), path));
}

export function formatTables(tables: Table[]) {
  return formatted(tables.map(markdownTable).join('\n\n'), PAGE);
}

/** The page, with each marked block made anew from its file. */
export function pageWithFigures(page: string) {
  const filled = page.replace(MARKED_BLOCK, (_, name) => {
    const figures: Figures = JSON.parse(readFileSync(join(FIGURES_FOLDER, `${name}.json`), 'utf8'));
    const paragraphs = [...figures.tables.map(markdownTable), provenanceLine(figures)];
    return [`<!-- figures: ${name} -->`, ...paragraphs, '<!-- end of figures -->'].join('\n\n');
  });
  return formatted(filled, PAGE);
}

export async function updatePage() {
  writeFileSync(PAGE, await pageWithFigures(readFileSync(PAGE, 'utf8')));
}

function provenanceLine({ commit, hasUncommittedChanges, isCarriedOver, date, machine, note }: Figures) {
  const when = isCarriedOver ? 'at or before' : 'at';
  const changes = hasUncommittedChanges ? ' with uncommitted changes in `src/`' : '';
  const sentence = `Measured ${when} commit \`${commit}\`${changes} (${date}), on ${machine}.`;
  return note ? `${sentence} ${note}` : sentence;
}

function markdownTable({ heading, rows }: Table) {
  const columns = [...new Set(Object.values(rows).flatMap((cells) => Object.keys(cells)))];
  const header = [heading, ...columns];
  const body = Object.entries(rows).map(([name, cells]) => [name, ...columns.map((column) => cells[column] ?? '')]);
  const line = (cells) => `| ${cells.map((cell) => cell.replaceAll('|', '\\|')).join(' | ')} |`;
  return [header, header.map(() => '---'), ...body].map(line).join('\n');
}

async function formatted(text: string, filepath: string) {
  return format(text, { ...(await resolveConfig(filepath)), filepath });
}
