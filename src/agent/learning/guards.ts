import { centre, contains, encloses, grow, overlaps, union, type Region } from '../../core/geometry.ts';
import type { Context } from '../../engine/context.ts';
import type { Frame } from '../../image/frame.ts';
import { syntaxOf, targetsOf, type Action } from '../../language/actions.ts';
import type { Check } from '../../language/checks.ts';
import { Recogniser } from '../../language/recognise.ts';
import { variablesIn } from '../../language/variables.ts';
import { isSure, type ReadLine, type View } from '../../reader/reader.ts';
import { isSamePage } from '../../scene/changes/appearance.ts';
import { changesBetween, shareOf } from '../../scene/changes/effect.ts';
import { isInput } from '../../scene/controls/control.ts';
import { isWeak, labelsOf } from '../../scene/controls/labels.ts';
import { sceneOf } from '../../scene/scene.ts';
import { textsOn } from '../../scene/targets/describe.ts';
import { findLookalikes, objectionToAbsence, showsText } from '../../scene/text/search.ts';
import type { Learnt } from './demonstration.ts';

const NEW_VIEW_SHARE = 0.02; // Of the screen. A change this large is a new page or dialog, which a replay waits for.
const MAX_GUARDS_TRIED = 8; // Each costs a search of two frames.
const HEADING_UNITS = 1.4; // Of the usual text's height.
const UPPER_SHARE = 0.7; // Of the screen. What is lower may be out of view in a smaller window, and a check never scrolls.
const WORDING = /^\p{L}[\p{L} ]{2,39}[:?]?$/u;

/**
 * A check that holds only once the page that `step` brings up is there, so that `next` cannot act on the old one. It
 * is about a label, a button or a heading, and never about content.
 */
export async function guardFor(context: Context, values: Recogniser, step: Learnt, next: Learnt): Promise<Check[]> {
  const { action, before, after } = step;
  const changes = changesBetween(before.frame, after.frame, after.animations);
  if (shareOf(changes, after.frame) < NEW_VIEW_SHARE || action.kind === 'scroll') return [];
  const isNewPage = !isSamePage(before.frame, after.frame);
  // What typing or a choice brings up on the same page is data, and will be different for another value.
  const isEntry = syntaxOf(action).by === 'form' || (action.kind === 'type' && !action.text.endsWith('\n'));
  if (isEntry || (!isNewPage && (await waitsByItself(context, before, next.action)))) return [];

  const { secrets } = context.services;
  // A panel that comes with typing holds results.
  const popups = isNewPage || action.kind === 'type' ? undefined : changes.reduce(union);
  const isSteady = ({ text }: ReadLine): boolean =>
    WORDING.test(text) && values.shareIn(text) === 0 && !secrets.resemble(text);
  const textsIn = async (view: View): Promise<ReadLine[]> =>
    (await textsOn(view)).filter(
      (line) => isSure(line) && isSteady(line) && changes.some((region) => overlaps(region, line.box)),
    );
  const isOnlyIn = async (view: View, other: View, text: string): Promise<boolean> =>
    (await findLookalikes(other, { text })).length === 0 && showsText(view, { text });
  for (const { text } of interfaceAmong(await textsIn(after), after.frame, before.frame, popups).slice(
    0,
    MAX_GUARDS_TRIED,
  ))
    if (await isOnlyIn(after, before, text)) return [{ kind: 'see', query: { text: bare(text) } }];
  if (await waitsByItself(context, before, next.action)) return [];
  // A dialog that closes uncovers nothing but content.
  for (const { text } of interfaceAmong(await textsIn(before), before.frame, after.frame, popups).slice(
    0,
    MAX_GUARDS_TRIED,
  ))
    if ((await isOnlyIn(before, after, text)) && !(await objectionToAbsence(after, { text })))
      return [{ kind: 'notSee', query: { text: bare(text) } }];
  return [];
}

const bare = (text: string): string => text.replace(/:$/, '');

/** Keys have no target, and a target may have been on the last page too, today or with another value. */
async function waitsByItself({ scope }: Context, before: View, next: Action): Promise<boolean> {
  const [target] = next.kind === 'scroll' ? [] : targetsOf(next);
  const text = target?.text ?? target?.label;
  if (!target || text === undefined || variablesIn(text).length > 0) return false;
  return (await findLookalikes(before, { text: scope.variables.fill(text) })).length === 0;
}

/** Those that are part of the app and not of its data, the surest first. */
export function interfaceAmong(lines: readonly ReadLine[], frame: Frame, other: Frame, changed?: Region): ReadLine[] {
  const scene = sceneOf(frame);
  const sure = scene.controls().filter(({ isDoubtful }) => !isDoubtful);
  const labels = sure.filter(isInput).flatMap((control) =>
    labelsOf(scene, control)
      .filter((link) => !isWeak(link) && !link.isContent)
      .slice(0, 1),
  );
  const isOld = (box: Region): boolean =>
    sceneOf(other)
      .enclosures()
      .some((old) => encloses(grow(old, 4), box) && encloses(grow(box, 4), old));
  const popups = scene.panels().filter((box) => changed && encloses(grow(changed, scene.unit), box) && !isOld(box));
  const rankOf = ({ box }: ReadLine): number => {
    const holder = sure.find((control) => contains(control.box, centre(box)));
    if (holder && isInput(holder)) return Infinity;
    const kinds = [
      labels.some(({ label }) => label === box),
      holder?.role === 'button',
      box.height >= HEADING_UNITS * scene.unit,
      popups.some((popup) => encloses(popup, box)),
    ];
    return kinds.includes(true)
      ? kinds.indexOf(true) + (box.y > UPPER_SHARE * frame.height ? kinds.length : 0)
      : Infinity;
  };
  return lines.filter((line) => rankOf(line) < Infinity).sort((a, b) => rankOf(a) - rankOf(b) || a.box.y - b.box.y);
}
