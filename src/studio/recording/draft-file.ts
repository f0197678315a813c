import { existsSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { parseSuiteToExtend, withTest } from '../../authoring/suite-file.ts';
import { saveFile } from '../../core/files.ts';
import { Turns } from '../../core/turns.ts';
import { PLAYBOOKS } from '../../runner/project.ts';
import { statePath } from '../../vm/host.ts';
import type { DraftTest } from './draft.ts';

/** The steps that are not in a suite yet, in a file that no run picks up. It outlives a studio that is killed. */
export class DraftFile {
  private readonly stamp = Date.now();
  private path: string | undefined;
  private source = '';
  /** The pictures that only this file has needed. */
  private readonly pictures = new Set<string>();
  private readonly turns = new Turns();

  /** Writes beside the suite, or under Deskhand's own folder if that cannot be done. Returns where. */
  write(suiteFile: string, name: string, contents: DraftTest['contents']): Promise<string> {
    const beside = suiteFile.replace(/(\.suite)?(\.ya?ml)?$/i, `-${this.stamp}.draft.yaml`);
    return this.turns.take(() =>
      this.writeAt(beside, PLAYBOOKS, name, contents).catch(() =>
        this.writeAt(statePath('drafts', basename(beside)), statePath('drafts', PLAYBOOKS), name, contents),
      ),
    );
  }

  /** `kept` are the pictures that a saved test names, by their path under playbooks/. */
  remove(kept: readonly string[] = []): Promise<void> {
    return this.turns.take(async () => {
      for (const picture of kept) this.pictures.delete(join(PLAYBOOKS, picture));
      for (const path of [...this.pictures, ...(this.path ? [this.path] : [])]) await rm(path, { force: true });
      this.pictures.clear();
      this.path = undefined;
    });
  }

  private async writeAt(path: string, folder: string, name: string, contents: DraftTest['contents']): Promise<string> {
    const { source } = withTest('', path, parseSuiteToExtend('', path), { name, ...contents });
    for (const [picture, base64] of Object.entries(contents.images)) {
      if (existsSync(join(folder, picture))) continue;
      await saveFile(join(folder, picture), Buffer.from(base64, 'base64'));
      this.pictures.add(join(folder, picture));
    }
    if (source !== this.source || !existsSync(path)) await saveFile(path, source);
    this.path = path;
    this.source = source;
    return path;
  }
}
