import { join, relative, sep } from 'node:path';
import { mapTexts, type Target } from '../language/step.ts';
import { encodeAnchor, type AnchorLabel, type StoredAnchor } from '../playbook/anchor-file.ts';
import { targetFingerprint } from '../playbook/anchor-names.ts';
import { blackedOut, crop, type Frame } from '../vision/frame.ts';
import { anchorFor, type Anchor, type Seen } from '../vision/targets/anchor.ts';
import type { Remembered } from '../vision/targets/locate.ts';
import type { Context } from './context.ts';
import { Claim } from './proof.ts';

export type Recalled = StoredAnchor & Remembered;

/** The anchor of a target as it is written now. One that was cut before a person corrected the target is ignored. */
export async function recall(context: Context, target: Target): Promise<Recalled | undefined> {
  const path = pathOf(context, target);
  const stored = path ? await context.memory.anchorAt(path) : undefined;
  if (!stored?.label) return target.image ? stored : undefined;
  if (!(target.text ?? target.label ?? target.looks)) return { image: stored.image };
  if (stored.label.target !== targetFingerprint(target)) return undefined;
  return { ...stored, sameValues: stored.label.values === valuesFingerprint(context, target) };
}

/** Keeps what the reader found, unless the anchor there is still good, so that an unchanged app changes no file. */
export async function rememberReading(
  context: Context,
  target: Target,
  known: Recalled | undefined,
  frame: Frame,
  seen: Seen,
): Promise<void> {
  const anchor = anchorFor(frame, seen);
  const restyled =
    known?.sameValues &&
    seen.whole.includes('text') &&
    known.sighting?.lines[0]?.digest !== anchor.sighting.lines[0]?.digest;
  if (!known || restyled) await remember(context, target, anchor, frame, known?.label?.means);
}

export async function remember(
  context: Context,
  target: Target,
  anchor: Required<Anchor>,
  frame: Frame,
  means?: AnchorLabel['means'],
): Promise<void> {
  const { attempt, service, memory } = context;
  const path = pathOf(context, target);
  const name = path && relative(memory.store.folder, path).split(sep).join('/');
  // Deskhand writes only under playbooks/.
  if (!name || !/^(?!.*\.\.)[A-Za-z0-9].*\.png$/i.test(name)) return;
  const images = { [name]: await anchorImage(context, target, anchor, frame, means) };
  attempt.learn({ outcome: { kind: 'anchored', service, images } }, attempt.claims.add(new Claim('patient')));
}

/** The anchor's file, in base64. */
export async function anchorImage(
  context: Context,
  target: Target,
  { sighting }: Required<Anchor>,
  frame: Frame,
  means?: AnchorLabel['means'],
): Promise<string> {
  const label = {
    version: 1,
    target: targetFingerprint(target),
    values: valuesFingerprint(context, target),
    means,
    sighting,
  } as const;
  const image = crop(blackedOut(frame, await context.curtain.regionsIn(frame, sighting.cut)), sighting.cut);
  return (await encodeAnchor(image, label)).toString('base64');
}

function pathOf({ anchorNames, memory, service, desktop }: Context, target: Target): string | undefined {
  const name = anchorNames.get(target);
  return target.image ?? (name && join(memory.store.folder, service, 'anchors', desktop.os, name));
}

function valuesFingerprint({ scope }: Context, target: Target): string {
  return targetFingerprint(mapTexts(target, scope.fill));
}
