import { contains, grow, type Region } from '../../core/geometry.ts';
import type { Chord } from '../../core/keys.ts';
import type { Gesture } from '../../desktop/gestures.ts';

/** The content of a one-line field, and its selection, which runs from `anchor` to `caret`. */
export interface FieldText {
  characters: readonly string[];
  anchor: number;
  caret: number;
}

const BORDER_PX = 2;

export function fieldText(text: string, isSelected = false): FieldText {
  const characters = [...text];
  return { characters, anchor: isSelected ? 0 : characters.length, caret: characters.length };
}

/** What a gesture makes of a masked field at `box`. Undefined if it does anything but edit that field. */
export function edited(field: FieldText, gesture: Gesture, box: Region | undefined): FieldText | undefined {
  if (gesture.kind === 'type') return replaced(field, gesture.text);
  if (gesture.kind === 'press') return afterKey(field, gesture.chord);
  const at =
    gesture.kind === 'click' && gesture.button === 'left' ? gesture.at : gesture.kind === 'drag' && gesture.from;
  if (!at || !box || !contains(grow(box, BORDER_PX), at)) return undefined;
  // A masked text is one word. A single click is taken to be behind it.
  return fieldText(field.characters.join(''), gesture.kind !== 'click' || gesture.count > 1);
}

function replaced({ characters, anchor, caret }: FieldText, text: string): FieldText {
  const start = Math.min(anchor, caret);
  const end = start + [...text].length;
  return { characters: characters.toSpliced(start, Math.abs(anchor - caret), ...text), anchor: end, caret: end };
}

function afterKey(field: FieldText, { key, modifiers }: Chord): FieldText | undefined {
  const { characters, anchor, caret } = field;
  const goesFar = modifiers.some((each) => each !== 'shift');
  const back = goesFar ? 0 : Math.max(0, caret - 1);
  const forth = goesFar ? characters.length : Math.min(characters.length, caret + 1);
  const hasSelection = anchor !== caret;
  if (key === 'a' && goesFar) return fieldText(characters.join(''), true);
  if (key === 'space' && !goesFar) return replaced(field, ' ');
  if (key === 'backspace' || key === 'delete')
    return replaced(hasSelection ? field : { ...field, anchor: key === 'delete' ? forth : back }, '');
  const selects = modifiers.includes('shift');
  const leavesSelection = hasSelection && !selects && !goesFar;
  const places: Record<string, number> = {
    left: leavesSelection ? Math.min(anchor, caret) : back,
    right: leavesSelection ? Math.max(anchor, caret) : forth,
    home: 0,
    up: 0,
    end: characters.length,
    down: characters.length,
  };
  const place = places[key ?? ''];
  return place === undefined ? undefined : { characters, anchor: selects ? anchor : place, caret: place };
}
