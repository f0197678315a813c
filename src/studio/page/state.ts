// What the studio's page is drawn from, and what it may ask for. The browser imports this file, so it holds types alone.
import type { Point, Region, Size } from '../../core/geometry.ts';
import type {
  AttemptView,
  ComparisonView,
  FigureView,
  PlaybookChangeView,
  TestStatus,
} from '../../report/view/types.ts';

export interface Notice {
  text: string;
  isProblem: boolean;
}

export interface StatusState {
  busyWith?: string;
  notice?: Notice;
  /** Why the desktop takes no input now. */
  lockedBy?: string;
  /** Some input was refused, and none has been sent since. */
  hasRefusedInput: boolean;
  /** The studio has ended, and this is its last state. */
  isClosed: boolean;
}

export interface ProjectState {
  /** The suite that recorded steps are saved to. */
  file: string;
  suites: { file: string; problem?: string; tests: { name: string; tags: string[]; status?: TestStatus }[] }[];
  isRunningAll: boolean;
  isWatching: boolean;
}

export interface DesktopState {
  /** Left out while there is no desktop. */
  size?: Size;
  /** Those that the suite needs, and that neither the environment nor a person has given. */
  missingSecrets: string[];
}

export interface SourceMark {
  firstLine: number;
  lastLine: number;
  kind: 'current' | 'failed' | 'passed';
}

/** The suite and the test that the page shows. */
export interface ViewedState {
  file: string;
  test?: string;
  source: string;
  problem?: string;
  /** The line to bring into view. */
  line?: number;
  marks: SourceMark[];
  /** Its latest run, which may still go on. */
  attempt?: AttemptView;
}

export interface DebuggerState {
  file: string;
  test: string;
  state: 'paused' | 'running' | 'ended';
  /** For a run whose end is no verdict. */
  remark?: string;
  next?: { index: number; text: string; hook?: string; hasFailed: boolean; hasLostTarget: boolean; hasActed: boolean };
}

export interface EditState {
  id: string;
  title: string;
  before: string;
  text: string;
  hasPassed: boolean;
}

export interface DraftState {
  isRecording: boolean;
  /** Some input has not been made into steps yet. */
  isBehind: boolean;
  canUndo: boolean;
  steps: { id: number; action?: string; checks: string[]; text: string; problem?: string }[];
}

export interface ProposalState {
  id: string;
  title: string;
  decision?: 'accepted' | 'rejected';
  change?: PlaybookChangeView;
  comparison?: ComparisonView;
  figures: FigureView[];
}

export interface StudioState {
  status: StatusState;
  project: ProjectState;
  desktop: DesktopState;
  viewed: ViewedState;
  debugger: DebuggerState | null;
  edits: EditState[];
  draft: DraftState;
  review: { out: string; problem?: string; proposals: ProposalState[] };
}

/** What Deskhand sees at a point, and the target that it would write. */
export interface Sight {
  box: Region;
  kind: string;
  target: string;
}

type None = Record<string, never>;
/** The paused step as it stands in the editor. `index` keeps a repeated command from reaching the step after it. */
type NextStep = { index: number; text: string };
type TestName = { file: string; test: string };

/** The fields of each command. */
export interface Commands {
  open: { file?: string };
  view: { file: string; test?: string };
  'set-secret': { name: string; value: string };
  paste: { text: string; secret?: string };
  record: None;
  'stop-recording': None;
  try: { text: string };
  'add-check': Point;
  seal: None;
  edit: { id: number; text: string };
  remove: { id: number };
  'remove-check': { id: number; check: string };
  move: { id: number; index: number };
  discard: None;
  undo: None;
  'save-test': { name: string };
  'save-flow': { goal: string; values: string };
  run: TestName;
  debug: TestName;
  'run-all': { tests: TestName[] };
  watch: { isOn: boolean };
  pause: None;
  continue: NextStep;
  step: NextStep;
  skip: NextStep;
  'done-by-hand': NextStep;
  retarget: NextStep & Point;
  stop: Partial<NextStep>;
  'keep-edit': { id: string };
  'discard-edit': { id: string };
  accept: { id: string };
  reject: { id: string };
  'undo-decision': { id: string };
}
