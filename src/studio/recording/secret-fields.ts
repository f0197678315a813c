import { centre, contains, type Region } from '../../core/geometry.ts';
import type { Gesture } from '../../desktop/gestures.ts';
import { isSamePage } from '../../scene/changes/appearance.ts';
import { isInput } from '../../scene/controls/control.ts';
import { sceneOf } from '../../scene/scene.ts';
import { edited, fieldText, type FieldText } from './corrections.ts';
import type { DraftTest } from './draft.ts';
import type { Entry } from './entry.ts';
import { fieldTypedInto, secretNameFor } from './passwords.ts';

const SELECT_ALL: Gesture = { kind: 'press', chord: { modifiers: ['mod'], key: 'a' } };

/** A masked field of the form on screen, which has not been sent yet. */
interface FilledField {
  box: Region;
  name: string;
  text: string;
}

/** What the secrets of a recording were after some entry. */
interface Progression {
  filled: readonly FilledField[];
  /** The last gesture other than typing. */
  lead?: Gesture;
}

/** Finds the secrets in a recording. One field gives one secret, whatever was corrected in it. */
export class SecretFields {
  /** By the id of each entry, since the entries that are not final are gone through again. */
  private readonly before = new Map<number, Progression>();

  constructor(private readonly draft: DraftTest) {}

  /** Gives the entries with each secret and its corrections as one, which has the name of that secret. */
  async fold(entries: readonly Entry[], isFinal: boolean): Promise<Entry[]> {
    const folded: Entry[] = [];
    let state = this.before.get(entries[0]?.id ?? 0) ?? { filled: [] };
    for (let at = 0; at < entries.length;) {
      const entry = entries[at]!;
      this.before.set(entry.id, state);
      const secret = await this.secretAt(entries.slice(at), state);
      if (!secret) {
        folded.push(entry);
        state = { filled: maySend(entry) ? [] : state.filled, lead: entry.gesture };
        at++;
        continue;
      }
      const { run, text, box, stem, known } = secret;
      at += run.length;
      // A value is kept only once it is whole: a first letter would be blacked out everywhere.
      const isWhole = !!text && (isFinal || at < entries.length);
      const name = this.draft.nameSecret(stem, text, isWhole, known?.name);
      const { id: lastId, after, samples } = run.at(-1)!;
      // The step that first filled the field types the corrected value, so a return to it needs none.
      const isTyped = known?.name !== name;
      if (known && isTyped) folded.push({ ...entry, gesture: SELECT_ALL, after: entry.seen });
      if (isTyped) folded.push({ ...entry, gesture: { kind: 'type', text }, after, samples, lastId, secret: name });
      state = { filled: [...state.filled.filter((each) => each !== known), ...(box ? [{ box, name, text }] : [])] };
    }
    return folded;
  }

  private async secretAt(
    entries: readonly Entry[],
    { filled, lead }: Progression,
  ): Promise<{ run: Entry[]; text: string; stem: string; box?: Region; known?: FilledField } | undefined> {
    const first = entries[0]!;
    const { gesture } = first;
    const box = fieldTypedInto(first)?.box;
    const known = box && filled.find((each) => contains(each.box, centre(box)));
    const returnsToField = known && (gesture.kind === 'type' || gesture.kind === 'press');
    if (!returnsToField && gesture.kind !== 'type') return undefined;
    // Tab selects all of the field that it leads to.
    const old = fieldText(known?.text ?? '', lead?.kind === 'press' && lead.chord.key === 'tab');
    let field: FieldText = (known && lead && edited(old, lead, box)) ?? old;
    const run: Entry[] = [];
    for (const entry of entries) {
      const hasLeft = run.length > 0 && !isSamePage(first.seen.frame, entry.seen.frame);
      const next = hasLeft ? undefined : edited(field, entry.gesture, box);
      if (!next) break;
      field = next;
      run.push(entry);
    }
    if (run.length === 0) return undefined;
    const text = field.characters.join('');
    const stem = known?.name ?? this.draft.nameOfSecret(text) ?? (await stemOf(run));
    return stem === undefined ? undefined : { run, text, stem, box, known };
  }
}

async function stemOf([first]: readonly Entry[]): Promise<string | undefined> {
  const { gesture } = first!;
  return gesture.kind === 'type' && gesture.text ? secretNameFor(first!, gesture.text) : undefined;
}

/** After that, what is typed into the same field is another try, and so another secret. */
function maySend({ gesture, seen, after }: Entry): boolean {
  if (!isSamePage(seen.frame, after.frame)) return true;
  if (gesture.kind === 'press') return gesture.chord.key === 'enter';
  const control = gesture.kind === 'click' ? sceneOf(seen.frame).controlAt(gesture.at) : undefined;
  return gesture.kind === 'click' && !(control && isInput(control));
}
