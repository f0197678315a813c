import { join } from 'node:path';
import { formatPoint, type Point } from '../../core/geometry.ts';
import type { Context } from '../../engine/context.ts';
import { anchorImage } from '../../engine/step/anchors.ts';
import { Recogniser } from '../../language/recognise.ts';
import { mapTexts, textsOf, type Target } from '../../language/target.ts';
import { withoutSecrets } from '../../language/variables.ts';
import { imageName, targetFingerprint } from '../../playbook/anchor-names.ts';
import type { Clues } from '../../scene/targets/clues.ts';
import type { Hit } from '../../scene/targets/hit.ts';
import { identities, type Identity } from '../../scene/targets/identify.ts';
import { cluesFor } from '../navigator/point.ts';
import { Unlearnable, type Seen } from './demonstration.ts';

const FOR_REASONER = 3; // Descriptions of one control that it chooses among.

/** The descriptions of one control that passed their tests, the best first, and the screen that it was on. */
export interface Described {
  targets: Target[];
  hit: Hit;
  seen: Seen;
}

/** Names targets and texts for one flow, with the goal's variables in place of their values. */
export class Describer {
  readonly values: Recogniser;
  /** The controls that have more than one description, by the best one. */
  readonly described = new Map<Target, Described>();
  private readonly images = new Map<string, { name: string; base64: string }>();
  private readonly typedWords = new Set<string>();

  constructor(
    readonly context: Context,
    private readonly goal: string,
    private readonly salt = '',
  ) {
    this.values = new Recogniser(context.scope.variables, goal);
  }

  async describe(seen: Seen, point: Point, clues: Partial<Clues>): Promise<{ target: Target; hit: Hit }> {
    const all: Clues = {
      ...cluesFor(this.context, this.values),
      // What the flow itself has typed will be there whenever it runs.
      isInGoal: (word) => this.values.isInGoal(word) || this.typedWords.has(word.toLowerCase()),
      mustOutlastData: true,
      dialog: seen.dialog,
      ...clues,
    };
    const wanted = all.mustOutlastData && this.context.services.models.reasoner ? FOR_REASONER : 1;
    const [best, ...others] = await identities(seen, point, all, wanted);
    if (!best)
      throw new Unlearnable(
        `what is at ${formatPoint(point)} cannot be told from the rest of the screen by anything that will still be there tomorrow. If it belongs to a row of data, name that row in the goal`,
      );
    const target = await this.written(best, seen);
    const targets = [target];
    for (const other of others) if (this.isBeyondDoubt(other.target)) targets.push(await this.written(other, seen));
    if (others.length > 0) this.described.set(target, { targets, hit: best.hit, seen });
    return { target, hit: best.hit };
  }

  readonly shown = (text: string): string => {
    this.requireNoDoubt(text, 'shown');
    return this.values.shown(text);
  };

  /** What was typed has its variables in place already. */
  typed(template: string): string {
    const text = withoutSecrets(this.context.scope.variables.pieces(template));
    this.requireNoDoubt(text, 'typed');
    for (const word of text.toLowerCase().match(/\p{L}+|\p{N}+/gu) ?? []) this.typedWords.add(word);
    return template;
  }

  imagesFor(targets: readonly Target[]): Record<string, string> {
    const used = targets.flatMap(({ image = '' }) => this.images.get(image) ?? []);
    return Object.fromEntries(used.map(({ name, base64 }) => [name, base64]));
  }

  /** With its variables in place, and an anchor if it is found by a text or a picture. */
  private async written({ target: filled, hit, anchor }: Identity, seen: Seen): Promise<Target> {
    const { services, scope } = this.context;
    const target = mapTexts(filled, this.shown);
    if ((target.text ?? target.label) === undefined && (hit.kind !== 'icon' || target.icon || !target.role))
      return target;
    const nameOf = (repeat: number): string =>
      `${scope.service}/${imageName(target, [this.goal, this.salt, targetFingerprint(target), repeat])}`;
    const pathOf = (repeat: number): string => join(services.playbooks.store.folder, nameOf(repeat));
    let repeat = 1;
    while (this.images.has(pathOf(repeat))) repeat++;
    this.images.set(pathOf(repeat), {
      name: nameOf(repeat),
      base64: await anchorImage(this.context, target, anchor, seen.frame),
    });
    return { ...target, image: pathOf(repeat) };
  }

  private isBeyondDoubt(target: Target): boolean {
    return textsOf(target).every((text) => !this.values.doubtAbout(text, 'shown'));
  }

  private requireNoDoubt(text: string, how: 'typed' | 'shown'): void {
    const doubt = this.values.doubtAbout(text, how);
    if (doubt) throw new Unlearnable(doubt);
  }
}
