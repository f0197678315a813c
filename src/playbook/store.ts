import { existsSync, readdirSync } from 'node:fs';
import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { unlessMissing } from '../core/files.ts';
import { parsePlaybook, type Playbook } from '../language/playbook.ts';
import { readSource } from '../language/yaml-tree.ts';

/** The playbooks/ folder. Each playbook is read once, so a run sees one version of it throughout. */
export class PlaybookStore {
  private readonly loaded = new Map<string, Promise<Playbook>>();

  constructor(readonly folder: string) {}

  pathOf(service: string): string {
    const usual = join(this.folder, `${service}.yaml`);
    if (existsSync(usual) || !existsSync(this.folder)) return usual;
    // Letter case does not count on a Mac, so it must not on Linux.
    const other = readdirSync(this.folder).find(
      (name) => name.toLowerCase().replace(/\.ya?ml$/, '/') === `${service.toLowerCase()}/`,
    );
    return other ? join(this.folder, other) : usual;
  }

  /** Empty for a service that has no playbook yet. */
  async sourceOf(service: string): Promise<string> {
    return existsSync(this.pathOf(service)) ? readSource(this.pathOf(service)) : '';
  }

  load(service: string): Promise<Playbook> {
    let playbook = this.loaded.get(service);
    if (!playbook)
      this.loaded.set(
        service,
        (playbook = this.sourceOf(service).then((source) => parsePlaybook(source, this.pathOf(service)))),
      );
    return playbook;
  }

  /** For a session that has itself written one. */
  forget(): void {
    this.loaded.clear();
  }

  async services(): Promise<string[]> {
    const names = (await unlessMissing(readdir(this.folder))) ?? [];
    return names
      .filter((name) => /^[^.].*\.ya?ml$/.test(name))
      .map((name) => name.replace(/\.ya?ml$/, ''))
      .sort();
  }
}
