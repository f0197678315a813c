import { join } from 'node:path';
import { createTwoFilesPatch, FILE_HEADERS_ONLY } from 'diff';
import { displayPath, saveFile, withLock } from '../core/files.ts';
import { fingerprint } from '../core/names.ts';
import type { Journal } from './journal.ts';
import type { Outcome } from './outcomes.ts';
import { revise } from './revise.ts';
import type { PlaybookStore } from './store.ts';

export interface PlaybookUpdate {
  service: string;
  file: string;
  remarks: string[];
  anchors: number;
  /** A unified diff of the YAML; empty if only images changed. */
  diff: string;
}

/** Applies a journal to the playbooks as they are now, then removes it. A playbook that does not parse stops it, and keeps it. */
export async function writeBack(store: PlaybookStore, journal: Journal): Promise<PlaybookUpdate[]> {
  const updates: PlaybookUpdate[] = [];
  for (const service of servicesIn(journal.outcomes)) {
    await withLock(store.pathOf(service), async () => {
      const before = await store.sourceOf(service);
      if (journal.wasWritten(service, fingerprint(before))) return;
      const { update, source, images } = plan(store, service, before, journal.outcomes);
      // Images first: a playbook must never name one that is not there.
      for (const [path, base64] of Object.entries(images))
        await saveFile(join(store.folder, path), Buffer.from(base64, 'base64'));
      journal.noteWriting(service, fingerprint(before));
      if (source !== before) await saveFile(store.pathOf(service), source);
      updates.push(update);
    });
  }
  await journal.remove();
  return updates;
}

/** What `writeBack` would do. */
export function preview(store: PlaybookStore, outcomes: readonly Outcome[]): Promise<PlaybookUpdate[]> {
  return Promise.all(
    servicesIn(outcomes).map(async (service) => plan(store, service, await store.sourceOf(service), outcomes).update),
  );
}

function servicesIn(outcomes: readonly Outcome[]): string[] {
  return [...new Set(outcomes.map(({ service }) => service))];
}

function plan(
  store: PlaybookStore,
  service: string,
  before: string,
  outcomes: readonly Outcome[],
): { update: PlaybookUpdate; source: string; images: Record<string, string> } {
  const path = store.pathOf(service);
  const file = displayPath(path);
  const { source, images, remarks } = revise(
    before,
    path,
    service,
    outcomes.filter((outcome) => outcome.service === service),
  );
  const diff =
    source === before
      ? ''
      : createTwoFilesPatch(file, file, before, source, undefined, undefined, { headerOptions: FILE_HEADERS_ONLY });
  return { source, images, update: { service, file, remarks, anchors: Object.keys(images).length, diff } };
}
