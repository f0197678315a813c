import { join } from 'node:path';
import { formatPoint, type Point } from '../../core/geometry.ts';
import type { Context } from '../../engine/context.ts';
import { anchorImage } from '../../engine/step/anchors.ts';
import { Recogniser } from '../../language/recognise.ts';
import { mapTexts, type Target } from '../../language/target.ts';
import { withoutSecrets } from '../../language/variables.ts';
import { imageName, targetFingerprint } from '../../playbook/anchor-names.ts';
import type { View } from '../../reader/reader.ts';
import type { Clues } from '../../scene/targets/descriptions.ts';
import type { Hit } from '../../scene/targets/hit.ts';
import { identify } from '../../scene/targets/identify.ts';
import { cluesFor } from '../navigator/point.ts';
import { Unlearnable } from './demonstration.ts';

/** Names targets and texts for one flow, with the goal's variables in place of their values. */
export class Describer {
  readonly values: Recogniser;
  private readonly images = new Map<string, { name: string; base64: string }>();

  constructor(
    readonly context: Context,
    private readonly goal: string,
    private readonly salt = '',
  ) {
    this.values = new Recogniser(context.scope.variables, goal);
  }

  async describe(seen: View, point: Point, clues: Partial<Clues>): Promise<{ target: Target; hit: Hit }> {
    const { services, scope } = this.context;
    const identity = await identify(seen, point, { ...cluesFor(this.context, this.values), ...clues });
    if (!identity)
      throw new Unlearnable(`what is at ${formatPoint(point)} cannot be told from the rest of the screen by sight`);
    const { hit, anchor } = identity;
    const target = mapTexts(identity.target, this.shown);
    if ((target.text ?? target.label) === undefined && (hit.kind !== 'icon' || target.icon)) return { target, hit };
    const nameOf = (repeat: number): string =>
      `${scope.service}/${imageName(target, [this.goal, this.salt, targetFingerprint(target), repeat])}`;
    const pathOf = (repeat: number): string => join(services.playbooks.store.folder, nameOf(repeat));
    let repeat = 1;
    while (this.images.has(pathOf(repeat))) repeat++;
    this.images.set(pathOf(repeat), {
      name: nameOf(repeat),
      base64: await anchorImage(this.context, target, anchor, seen.frame),
    });
    return { target: { ...target, image: pathOf(repeat) }, hit };
  }

  readonly shown = (text: string): string => {
    this.requireNoDoubt(text, 'shown');
    return this.values.shown(text);
  };

  /** What was typed has its variables in place already. */
  typed(template: string): string {
    const { variables } = this.context.scope;
    this.requireNoDoubt(withoutSecrets(variables.pieces(template)), 'typed');
    return template;
  }

  imagesFor(targets: readonly Target[]): Record<string, string> {
    const used = targets.flatMap(({ image = '' }) => this.images.get(image) ?? []);
    return Object.fromEntries(used.map(({ name, base64 }) => [name, base64]));
  }

  private requireNoDoubt(text: string, how: 'typed' | 'shown'): void {
    const doubt = this.values.doubtAbout(text, how);
    if (doubt) throw new Unlearnable(doubt);
  }
}
