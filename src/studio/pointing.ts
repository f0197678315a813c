import { DeskhandError } from '../core/errors.ts';
import { around, centre, contains, gap, type Point } from '../core/geometry.ts';
import type { Context } from '../engine/context.ts';
import type { Check } from '../language/checks.ts';
import { describeTarget } from '../language/step-text.ts';
import { mapTexts } from '../language/target.ts';
import { escapeTemplate } from '../language/variables.ts';
import { isSure, type View } from '../reader/reader.ts';
import { isInput } from '../scene/controls/control.ts';
import { sceneOf } from '../scene/scene.ts';
import { textIn, valueAreaOf } from '../scene/controls/values.ts';
import type { Hit } from '../scene/targets/hit.ts';
import { identify, type Identity } from '../scene/targets/identify.ts';
import { showsText } from '../scene/text/search.ts';
import type { Sight } from './page/state.ts';

const REACH_UNITS = 0.6; // Of the usual text's height, from the pointer to what it means.
const NOTHING = 'There is no text, field or checkbox there that could be checked.';
const MASK = /^[•●·∙*.]+$/;

const identityAt = ({ services }: Context, view: View, point: Point): Promise<Identity | undefined> =>
  identify(view, point, { shareOfValues: () => 0, isPrivate: (text) => services.secrets.resemble(text) });

export async function sightAt(context: Context, view: View, point: Point): Promise<Sight | undefined> {
  const { hit, target } = (await identityAt(context, view, point)) ?? {};
  if (!hit || !target || hit.kind === 'blank') return undefined;
  const kind = hit.kind === 'control' ? [hit.control.role, hit.control.state].filter(Boolean).join(', ') : hit.kind;
  return { box: hit.box, kind, target: `${describeTarget(target)}${hit.kind === 'icon' ? ', with its picture' : ''}` };
}

/** A check of what is at this point: a toggle's state, a field's value, or a text. */
export async function checkAt(context: Context, view: View, point: Point): Promise<Check> {
  const identity = await identityAt(context, view, point);
  const hit = identity && isUnderPointer(view, identity.hit, point) ? identity.hit : undefined;
  if (!hit) refuse(NOTHING);
  const target = identity && mapTexts(identity.target, escapeTemplate);
  const control = hit.kind === 'control' ? hit.control : undefined;
  if (target && (control?.state === 'checked' || control?.state === 'unchecked'))
    return { kind: control.state, target };
  if (target && (hit.kind === 'cell' || (control && isInput(control)))) {
    const scene = sceneOf(view.frame);
    const own = control ?? scene.controlAt(centre(hit.box));
    const { lines } = await textIn(view, control ? valueAreaOf(scene, control) : hit.box, own);
    const is = lines.map(({ text }) => text).join(' ');
    // Dots are ink that reads as nothing, or as signs and doubtful letters.
    if (
      lines.some((line) => !isSure(line) || !line.text || MASK.test(line.text)) ||
      context.services.secrets.resemble(is)
    )
      refuse('That field hides its value, holds a secret, or cannot be read for sure. So no check was added.');
    return { kind: 'value', target, is: escapeTemplate(is) };
  }
  const text = hit.kind === 'text' ? hit.line.text : identity?.target.text;
  if (text && (await showsText(view, { text }))) {
    const row = identity?.target.row;
    const isInRow = row && (await showsText(view, { text, row }));
    return { kind: 'see', query: mapTexts({ text, ...(isInRow && { row }) }, escapeTemplate) };
  }
  refuse(NOTHING);
}

/** A click on the empty part of a row is taken for that row's text. A check is of what was pointed at alone. */
function isUnderPointer({ frame }: View, hit: Hit, point: Point): boolean {
  const scene = sceneOf(frame);
  const control = scene.controlAt(point);
  const isCaption = control?.role === 'button' && !control.isDoubtful && contains(control.box, centre(hit.box));
  return hit.kind !== 'blank' && (isCaption || gap(hit.box, around(point)) <= REACH_UNITS * scene.unit);
}

function refuse(problem: string): never {
  throw new DeskhandError('BAD_OPTION', problem);
}
