import type { Region } from '../core/geometry.ts';
import type { Receipt } from '../desktop/input.ts';
import type { Check } from '../language/step.ts';
import type { Consultation } from '../models/consultation.ts';
import type { Frame } from '../vision/frame.ts';
import type { Decision } from './gate/admit.ts';
import type { Petition } from './gate/gate.ts';
import type { Sight } from './perceive.ts';

/** What the agent saw, was told, decided and did, as it crosses from one phase to the next. */
export type PhaseEvent =
  | { kind: 'sight'; sight: Sight }
  | { kind: 'consultation'; consultation: Consultation }
  | { kind: 'gate'; petition: Petition; decision: Decision }
  | { kind: 'receipts'; batches: number; receipts: Receipt['status'][] }
  | { kind: 'effect'; before: Frame; after: Frame; animations: Region[]; changed: boolean }
  /** The check has its variables filled in. */
  | { kind: 'check'; check: Exclude<Check, { kind: 'expect' | 'file' }>; frame: Frame; bounds: Region; holds: boolean };

export type Witness = (event: PhaseEvent) => void;
