import { join, relative, sep } from 'node:path';
import { blackedOut, crop, type Frame } from '../../image/frame.ts';
import { mapTexts, type Target } from '../../language/target.ts';
import { encodeAnchor, type AnchorLabel, type Recalled } from '../../playbook/anchor-file.ts';
import { targetFingerprint } from '../../playbook/anchor-names.ts';
import { anchorFor, type NewAnchor } from '../../scene/targets/anchor.ts';
import type { Match } from '../../scene/targets/narrow.ts';
import type { Context } from '../context.ts';

type Means = AnchorLabel['means'];

/** The anchor of a target as it is written now. One that was cut before a person corrected the target is ignored. */
export async function recall(context: Context, target: Target): Promise<Recalled | undefined> {
  const path = pathOf(context, target);
  const stored = path ? await context.services.playbooks.anchorAt(path) : undefined;
  if (!stored?.label) return target.image ? stored : undefined;
  // An icon is known by its picture, whatever a person does to the rest of its target.
  if (!(target.text ?? target.label ?? target.looks)) return target.role ? stored : { image: stored.image };
  if (stored.label.target !== targetFingerprint(target)) return undefined;
  return { ...stored, sameValues: stored.label.values === valuesFingerprint(context, target) };
}

/** Keeps what the reader found, unless the anchor there is still good, so that an unchanged app changes no file. */
export async function rememberReading(
  context: Context,
  target: Target,
  known: Recalled | undefined,
  frame: Frame,
  match: Match,
): Promise<void> {
  const anchor = anchorFor(frame, match);
  const hasOtherPixels = known?.record?.lines[0]?.digest !== anchor.record.lines[0]?.digest;
  const isRestyled = known?.sameValues && match.whole.includes('text') && hasOtherPixels;
  if (!known || isRestyled) await remember(context, target, anchor, frame, known?.label?.means);
}

/** A target's anchor waits for a check that turns true. */
export async function remember(
  context: Context,
  target: Target,
  anchor: NewAnchor,
  frame: Frame,
  means?: Means,
): Promise<void> {
  const { services, scope, attempt } = context;
  const path = pathOf(context, target);
  const name = path && relative(services.playbooks.store.folder, path).split(sep).join('/');
  // Deskhand writes only under playbooks/.
  if (!name || !/^(?!.*\.\.)[A-Za-z0-9].*\.png$/i.test(name)) return;
  const images = { [name]: await anchorImage(context, target, anchor, frame, means) };
  attempt.lessons.propose(
    { outcome: { kind: 'anchored', service: scope.service, images } },
    attempt.pendingCheck('anchor'),
  );
}

/** The anchor's file, in base64. */
export async function anchorImage(
  context: Context,
  target: Target,
  { record }: NewAnchor,
  frame: Frame,
  means?: Means,
): Promise<string> {
  const fingerprints = { target: targetFingerprint(target), values: valuesFingerprint(context, target) };
  const image = crop(blackedOut(frame, await context.services.redactor.regionsIn(frame, record.cut)), record.cut);
  return (await encodeAnchor(image, { version: 1, ...fingerprints, means, sighting: record })).toString('base64');
}

function pathOf({ services, scope }: Context, target: Target): string | undefined {
  const name = scope.anchorNames.get(target);
  const { playbooks, desktop } = services;
  return target.image ?? (name && join(playbooks.store.folder, scope.service, 'anchors', desktop.os, name));
}

function valuesFingerprint({ scope }: Context, target: Target): string {
  return targetFingerprint(mapTexts(target, scope.variables.fill));
}
