import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { flowForGoal, goalKey, type Flow, type Playbook } from '../language/playbook.ts';
import { stepShape, type Step } from '../language/step.ts';
import { parseTree } from '../language/yaml-tree.ts';
import { decodeAnchor, type StoredAnchor } from './anchor-file.ts';
import type { Outcome } from './outcomes.ts';
import type { PlaybookStore } from './store.ts';

/** `unsaved` flows were learnt or repaired earlier in this run, and have no score yet. */
export type KnownFlow = Flow & { unsaved?: true };

/** The playbooks, and over them what this run has learnt, which is written only at its end. */
export class PlaybookCache {
  private readonly anchors = new Map<string, Promise<StoredAnchor>>();
  private readonly flows = new Map<string, KnownFlow>();

  constructor(readonly store: PlaybookStore) {}

  anchorAt(path: string): Promise<StoredAnchor> | undefined {
    if (!this.anchors.has(path) && existsSync(path)) this.anchors.set(path, decodeAnchor(path));
    return this.anchors.get(path);
  }

  flowFor(service: string, playbook: Playbook, goal: string): KnownFlow | undefined {
    return this.flows.get(`${service}/${goalKey(goal)}`) ?? flowForGoal(playbook, goal);
  }

  async learn(outcome: Outcome): Promise<void> {
    if (outcome.kind === 'replayed') return;
    const { service } = outcome;
    for (const [path, base64] of Object.entries(outcome.images))
      this.anchors.set(join(this.store.folder, path), decodeAnchor(Buffer.from(base64, 'base64')));
    if (outcome.kind === 'anchored') return;
    const known =
      outcome.kind === 'healed'
        ? (await this.store.load(service)).flows.get(outcome.flow)!
        : { name: 'just learnt', goal: outcome.goal };
    const lines = outcome.kind === 'healed' ? outcome.steps : outcome.log.map((entry) => entry.lines);
    const steps = lines.map((each): Step =>
      stepShape.read(parseTree(each.join('\n'), this.store.pathOf(service)), 'step'),
    );
    this.flows.set(`${service}/${goalKey(known.goal)}`, {
      position: steps[0]!.position,
      ...known,
      steps,
      unsaved: true,
    });
  }
}
