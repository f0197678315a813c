import type { Region } from '../../core/geometry.ts';
import type { Receipt } from '../../desktop/input.ts';
import type { Frame } from '../../image/frame.ts';
import type { Check } from '../../language/checks.ts';
import type { Conversation } from '../../models/conversation.ts';
import type { AllowedArea, Decision, GateRequest } from '../gate/gate.ts';

/** What the agent saw, was told, decided and did, for a recording. The kinds are stored under these names. */
export type PhaseEvent =
  | { kind: 'sight'; seen: AllowedArea & { frame: Frame } }
  | { kind: 'consultation'; conversation: Conversation }
  | { kind: 'gate'; request: GateRequest; decision: Decision }
  | { kind: 'receipts'; batches: number; receipts: Receipt['status'][] }
  | { kind: 'effect'; before: Frame; after: Frame; animations: Region[]; changed: boolean }
  /** The check has its variables filled in. */
  | { kind: 'check'; check: Check; frame: Frame; bounds: Region; holds: boolean };
