import { resolve } from 'node:path';
import { saveSuite, sourceOf } from '../../authoring/suite-file.ts';
import { SuiteSource, type StepAddress } from '../../authoring/suite-source.ts';
import { DeskhandError } from '../../core/errors.ts';
import { displayPath, withLock } from '../../core/files.ts';
import { fingerprint } from '../../core/names.ts';
import type { Step } from '../../language/step.ts';

export interface StepEdit {
  id: string;
  file: string;
  address: StepAddress;
  /** The step as the file had it. */
  before: string;
  text: string;
  hasPassed: boolean;
}

const idOf = (file: string, { test, hook, index }: StepAddress): string =>
  fingerprint([resolve(file), hook ?? [test], index]);

/** Steps that were changed in the studio. Each stays here until it is kept or discarded, whatever becomes of its run. */
export class StepEdits {
  private readonly edits = new Map<string, StepEdit>();
  /** The text that was last written to the file, by the id of its edit. A run that began earlier does not know of it. */
  private readonly kept = new WeakMap<SuiteSource, Map<string, string>>();

  get all(): StepEdit[] {
    return [...this.edits.values()];
  }

  at(file: string, address: StepAddress): StepEdit | undefined {
    return this.edits.get(idOf(file, address));
  }

  /** Gives the step that `text` makes at that place of the suite. It throws for a mistake, with its line in the file. */
  note(source: SuiteSource, address: StepAddress, text: string): Step {
    const { file } = source;
    const id = idOf(file, address);
    const step = source.withStep(address, text).stepAt(address)!;
    const before = this.kept.get(source)?.get(id) ?? source.textOf(address)!;
    if (text.trim() === before) this.edits.delete(id);
    else if (text !== this.edits.get(id)?.text)
      this.edits.set(id, { id, file, address, before, text, hasPassed: false });
    return step;
  }

  notePassed(file: string, address: StepAddress, text: string): void {
    const edit = this.at(file, address);
    if (edit?.text === text) edit.hasPassed = true;
  }

  /** Writes it to its file. `running` is the suite as the present run read it. */
  async keep(id: string, vars: ReadonlyMap<string, string>, running?: SuiteSource): Promise<string> {
    const { file, address, before, text } = this.require(id);
    const line = await withLock(resolve(file), async () => {
      const source = new SuiteSource(await sourceOf(file), file);
      if (source.textOf(address) !== before)
        throw new DeskhandError(
          'BAD_OPTION',
          `That step has changed in ${displayPath(file)} since it was run. Copy your edit there by hand.`,
        );
      const edited = source.withStep(address, text);
      await saveSuite(file, edited.text, vars);
      if (running)
        this.kept.set(running, (this.kept.get(running) ?? new Map<string, string>()).set(id, edited.textOf(address)!));
      return edited.spanOf(address)!.firstLine;
    });
    this.edits.delete(id);
    return `${displayPath(file)}:${line}`;
  }

  discard(id: string): StepEdit {
    const edit = this.require(id);
    this.edits.delete(id);
    return edit;
  }

  private require(id: string): StepEdit {
    const edit = this.edits.get(id);
    if (edit) return edit;
    throw new DeskhandError('BAD_OPTION', 'That edit has been kept or discarded already.');
  }
}
