import { formatChord } from '../../core/keys.ts';
import type { ModelMove, Proposal } from './dialect.ts';
import type { ModelPoint } from './grid.ts';

const POINTER_VERBS = {
  click: 'Clicked',
  doubleClick: 'Double-clicked',
  tripleClick: 'Triple-clicked',
  rightClick: 'Right-clicked',
  middleClick: 'Middle-clicked',
  hover: 'Moved the pointer',
};

const place = ({ across, down }: ModelPoint): string => `(${across}, ${down})`;

/** An earlier reply in plain sentences. Shown as a call, it would tempt a model to a spelling that its server rejects. */
export function inSentences({ thought, moves }: Proposal<ModelMove>): string {
  return [thought.replace(/\s+/g, ' '), ...moves.map((move) => `${sentenceFor(move)}.`)].filter(Boolean).join(' ');
}

function sentenceFor(move: ModelMove): string {
  const held = 'modifiers' in move && move.modifiers ? ` with ${move.modifiers.join('+')} held` : '';
  switch (move.kind) {
    case 'type':
      return `Typed ${JSON.stringify(move.text)}`;
    case 'press':
      return `Pressed ${formatChord(move.chord)}`;
    case 'scroll':
      return `Scrolled ${move.direction}${move.at ? ` at ${place(move.at)}` : ''}${held}`;
    case 'drag':
      return `Dragged from ${place(move.from)} to ${place(move.to)}`;
    case 'pull':
      return `Dragged to ${place(move.to)}`;
    case 'in-place':
      return `${POINTER_VERBS[move.gesture]} where the pointer was${held}`;
    case 'wait':
      return 'Waited';
    case 'finished':
      return 'Said that the task is done';
    case 'give-up':
      return 'Gave up';
    default:
      return `${POINTER_VERBS[move.kind]} at ${place(move.at)}${held}`;
  }
}
