import { overlaps } from '../../core/geometry.ts';
import type { Modifier } from '../../core/keys.ts';
import type { GuestOs } from '../../desktop/keyboard.ts';
import type { Frame } from '../../image/frame.ts';
import type { View } from '../../reader/reader.ts';
import { sceneOf } from '../../scene/scene.ts';
import { showsDots } from '../../scene/text/dots.ts';
import { isMaskOf, isWithUnit, showsMasked } from '../../scene/text/masks.ts';
import { linesInField, showsWhole, stretchShown, type Stretch } from '../../scene/text/read-back.ts';
import type { Context } from '../context.ts';
import type { Observation } from '../screen/observation.ts';
import { fails, HOLDS, inFront, waitFor, type Finding, type Holds } from '../screen/wait.ts';
import { withClipboard } from './clipboard.ts';
import { changesAt, isShownIn, objectionToValue, type Field, type Shows } from './field.ts';
import { requireNoCommand } from './focus.ts';
import { press } from './keys.ts';

export const REMEDY = 'For a field that hides or rewrites its content, use "click" and "type".';

const OVERLAP_CHARACTERS = 3; // Between two pieces of a long text, so that none can be lost at the seam.
const PAGE_SHARE = 0.5; // Of what a field shows, by which the caret moves on.
const TYPED_STILL_MS = 300; // A field that is still for this long shows all that it is going to.
const BLINK_MS = 650; // A caret that touches the last letter can spoil its reading, and goes out within this.
const GLANCE_MS = 3000; // A busy app begins to draw what was typed within this.
const SHOWN_CHARACTERS = 200; // Of a value, in a message.
const INVISIBLE = /\n|\s\s|^\s|\s$/; // No picture shows how much white space there is.

type Keys = [key: string, ...modifiers: Modifier[]][];
const SELECT_ALL: Keys = [['a', 'mod']];
const SELECT_TO_START: Record<GuestOs, Keys> = {
  macos: [
    ['right', 'cmd'],
    ['up', 'cmd', 'shift'],
  ],
  linux: [['end'], ['home', 'shift'], ['home', 'ctrl', 'shift']],
};

/** A text that has been put into a field. */
interface Typing {
  text: string;
  /** The screen just before it. */
  before: Frame;
  /** The keys that select all have not been tried in this field. */
  wasBlank?: boolean;
}

interface Objection {
  problem: string;
  /** It rests on the field's exact content. */
  wasCopied?: true;
}

/** Reads a field back: from its pixels where they can tell, and otherwise by copying it. */
export async function objectionToText(context: Context, field: Field, typing: Typing): Promise<Objection | undefined> {
  const { text, before } = typing;
  const { reader, secrets } = context.services;
  const line = text.replace(/\s+/g, ' ');
  const old = (): Promise<string> => textOf({ ...field.seen, bounds: field.area });
  const shows = async (view: View): Promise<boolean> => {
    if ((await showsWhole(view, line)) || (await showsMasked(view, line)) || showsDots(view, [...text].length))
      return true;
    const shown = await textOf(view);
    return isWithUnit(shown, line, await old()) && showsWhole(view, shown);
  };
  const mayShow = !INVISIBLE.test(text) && !reader.unreadable(text);
  const sight = field.isCell
    ? 'unseen'
    : await (mayShow ? glance(context, field, before, shows, BLINK_MS) : glance(context, field, before, () => false));
  if (sight === 'shown') return undefined;
  const copied = sight === 'changed' ? await copyOf(context, field, typing.wasBlank) : undefined;
  if (copied === undefined) {
    const problem = await objectionByPixels(context, field, line, shows);
    return problem ? { problem } : undefined;
  }
  if (isCopyOf(copied, text) || (/\d/.test(text) && (isMaskOf(copied, text) || isWithUnit(copied, text, await old()))))
    return void context.scope.record.notes.push('It was read back through the clipboard.');
  const start = copied.length > SHOWN_CHARACTERS ? `${copied.slice(0, SHOWN_CHARACTERS)}…` : copied;
  const holds = secrets.resemble(copied) ? 'something else' : JSON.stringify(start);
  return { problem: `The field does not show ${JSON.stringify(text)}. It holds ${holds}.\n${REMEDY}`, wasCopied: true };
}

const textOf = async (view: View): Promise<string> => (await linesInField(view)).map(({ text }) => text).join(' ');

/** An editor copies a paragraph with an empty line after it, and keeps a space from collapsing. */
function isCopyOf(copied: string, text: string): boolean {
  const plain = (each: string): string =>
    each
      .normalize('NFC')
      .replace(/\r\n?|\u2029/g, '\n')
      .replaceAll('\u00a0', ' ');
  return [text, text.replaceAll('\n', '\n\n')].map(plain).includes(plain(copied).replace(/\n+$/, ''));
}

/** Waits until the field shows the value, or has changed since `before` and come to rest without it. */
export async function glance(
  context: Context,
  field: Field,
  before: Frame,
  shows: Shows,
  stillMs = TYPED_STILL_MS,
): Promise<'shown' | 'changed' | 'unseen'> {
  const answer = await waitFor(
    context,
    async (poll): Promise<Finding<Holds & { isShown: boolean }>> => {
      if (await isShownIn(context, poll, field, shows)) return { ...HOLDS, isShown: true };
      const hasChanged = changesAt(field.box, before, poll).some((change) => overlaps(change, field.box));
      return hasChanged ? (poll.remainingStillness(stillMs) ?? { ...HOLDS, isShown: false }) : fails();
    },
    { timeoutMs: Math.min(context.scope.timeoutMs, GLANCE_MS) },
  );
  return answer.kind !== 'holds' ? 'unseen' : answer.isShown ? 'shown' : 'changed';
}

/** The field's whole content. Undefined if it cannot be copied, or if the selection showed somewhere else. */
export function copyOf(context: Context, field: Field, wasBlank = false): Promise<string | undefined> {
  return withClipboard(context, async (clipboard) => {
    const typed = await inFront(context);
    if (sceneOf(typed.frame).dialog() && !sceneOf(typed.frame).dialogAt(field.box)) return undefined;
    // In some dialogs the keys that select all are a command.
    const keys = !wasBlank ? SELECT_ALL : SELECT_TO_START[context.services.desktop.os];
    for (const [key, ...modifiers] of keys) await press(context, key, modifiers, typed);
    const copied = await clipboard.copy();
    const selected = await inFront(context);
    const changes = changesAt(field.box, typed.frame, selected, 'but cursors');
    requireNoCommand(field, selected.frame, changes);
    await press(context, 'right', [], selected);
    return changes.some((change) => overlaps(change, field.box)) ? copied : undefined;
  });
}

/** A text that is too long for its field is read from its end, its start, and then piece by piece with the caret. */
async function objectionByPixels(
  context: Context,
  field: Field,
  text: string,
  shows: Shows,
): Promise<string | undefined> {
  const isMac = context.services.desktop.os === 'macos';
  const length = [...text].length;
  let shown: Stretch | undefined;
  const read = (find: (view: Observation) => Promise<Stretch | undefined>): Promise<string | undefined> =>
    objectionToValue(
      context,
      field,
      { wanted: JSON.stringify(text), remedy: REMEDY },
      async (view) => !!(shown = await find(view)),
    );
  let objection = await read(async (view) =>
    (await shows(view)) ? { from: 0, to: length } : field.isCell ? undefined : stretchShown(view, text, length),
  );
  if (objection || (shown!.from === 0 && shown!.to === length)) return objection;
  const tail = shown!.from;
  const seen = await inFront(context);
  await (isMac ? press(context, 'up', ['cmd'], seen) : press(context, 'home', ['ctrl'], seen));
  objection = await read((view) => stretchShown(view, text, 0));
  for (let caret = 0; !objection && shown!.to < Math.min(length, tail + OVERLAP_CHARACTERS);) {
    const { from, to } = shown!;
    const next = Math.min(length, to + Math.max(1, Math.floor(PAGE_SHARE * (to - from))));
    for (; caret < next; caret++) await press(context, 'right', [], seen);
    objection = await read(async (view) => {
      const stretch = await stretchShown(view, text, caret, 'anywhere');
      return stretch && stretch.to > to && stretch.from < to ? stretch : undefined;
    });
  }
  if (!objection) await (isMac ? press(context, 'down', ['cmd'], seen) : press(context, 'end', ['ctrl'], seen));
  return objection;
}
