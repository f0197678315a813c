import { centre, grow, type Region } from '../../core/geometry.ts';
import { differences } from '../../image/difference.ts';
import type { Frame } from '../../image/frame.ts';
import { CARET_PX } from '../../image/ink.ts';
import { Phrase } from '../../reader/words.ts';
import { isInput, pointIn } from '../../scene/controls/control.ts';
import { sceneOf } from '../../scene/scene.ts';
import { textIn, valueAreaOf } from '../../scene/controls/values.ts';
import type { Context } from '../context.ts';
import { deliver } from '../gate/execute.ts';
import { isNewPage } from '../proof/reducer.ts';
import { fails, HOLDS, type Finding, type Poll } from '../screen/wait.ts';
import { aside } from '../step/auto-scroll.ts';
import type { PaleText } from './control-state.ts';

const CARET_SLACK_PX = 2; // A caret stands just before the first letter of a placeholder, or on it.
const INSET_PX = 3; // Past a border and its focus ring.

/** Finds out whether the pale text of a field is a placeholder, which an empty field shows, or a value. */
export class PlaceholderProbe {
  /** The frame before the field was given the focus. */
  private unfocused: Frame | undefined;

  constructor(private readonly context: Context) {}

  /** Holds if the field is empty. In doubt it clicks the field once: only in an empty one does the caret go to the start. */
  async judge(poll: Poll, doubt: PaleText): Promise<Finding> {
    const { field, pale, region } = doubt;
    const start = pale[0]!.box;
    if (this.unfocused) {
      const changes = differences(this.unfocused, poll.frame, { within: grow(region, -INSET_PX) });
      const isCaret = ({ x, width, height }: Region): boolean =>
        width <= CARET_PX && height > start.height / 2 && x <= start.x + CARET_SLACK_PX;
      return changes.some(isCaret) ? HOLDS : doubt;
    }
    const earlier = await this.lastValue(poll, doubt);
    const text = pale.map((line) => line.text).join(' ');
    if (earlier !== undefined && new Phrase(text, 'lookalike').nearest(earlier.split(' '))?.edits === 0)
      return fails(`It reads ${JSON.stringify(text)}, in a paler ink than before.`);
    if (earlier !== undefined && field.enabling === 'enabled') return HOLDS;
    if (field.role !== 'field' || field.isDoubtful || poll.isLast) return doubt;
    this.unfocused = poll.frame;
    this.context.scope.record.notes.push('Clicked the field, to tell a placeholder from a value.');
    await deliver(aside(this.context), { kind: 'click', at: pointIn(field) }, poll);
    return { kind: 'unsettled', ms: 0 };
  }

  /** What the field held in full ink before the last action, if anything. */
  private async lastValue(poll: Poll, { field }: PaleText): Promise<string | undefined> {
    const frame = this.context.attempt.frames.before?.action;
    const scene = frame && sceneOf(frame);
    const then = scene?.controlAt(centre(field.box));
    if (!frame || !then || !isInput(then) || isNewPage(this.context.attempt.proof)) return undefined;
    const { lines } = await textIn({ ...poll, frame }, valueAreaOf(scene!, then), then);
    return lines.map(({ text }) => text).join(' ') || undefined;
  }
}
