import { resolve } from 'node:path';
import { sourceOf } from '../authoring/suite-file.ts';
import { SuiteSource } from '../authoring/suite-source.ts';
import { asDeskhandError, DeskhandError } from '../core/errors.ts';

/** A suite as it is on disk, or its mistake. */
export type SuiteFile = { file: string; text: string } & (
  { source: SuiteSource; problem?: never } | { source?: never; problem: DeskhandError }
);

/** The suites that the studio may show and run. */
export class SuiteFiles {
  private readonly parsed = new Map<string, SuiteFile>();

  /** `first` need not exist, since a recording can make it. */
  constructor(
    private readonly first: string,
    private readonly find: () => Promise<string[]>,
  ) {}

  async paths(): Promise<string[]> {
    const found = await this.find().catch((): string[] => []);
    return found.includes(resolve(this.first)) ? found : [resolve(this.first), ...found];
  }

  /** The page names a file, and gets no other than these. */
  async require(file: string): Promise<string> {
    if ((await this.paths()).includes(resolve(file))) return resolve(file);
    throw new DeskhandError('BAD_OPTION', `There is no suite ${file}.`);
  }

  async readAll(): Promise<SuiteFile[]> {
    return Promise.all((await this.paths()).map((file) => this.read(file)));
  }

  async read(file: string): Promise<SuiteFile> {
    let text = '';
    try {
      text = await sourceOf(file);
      const known = this.parsed.get(file);
      // A file of rows can change while its suite does not.
      if (known?.text === text && !known.source!.suite.tests.some(({ row }) => row?.file)) return known;
      return this.parsed.set(file, { file, text, source: new SuiteSource(text, file) }).get(file)!;
    } catch (error) {
      return { file, text, problem: asDeskhandError(error) };
    }
  }
}
