// What the pages of the report and the studio are drawn from. The browser imports this file, so it holds types alone.
import type { Point, Region, Size } from '../../core/geometry.ts';

export type StepStatus = 'passed' | 'healed' | 'skipped' | 'failed' | 'running';
export type TestStatus = StepStatus | 'flaky' | 'blocked' | 'uncertain' | 'error';

/** The size is that of the screen, which marks are placed by. */
export interface PictureView extends Partial<Size> {
  address: string;
}

export interface Marks {
  clicks?: Point[];
  differences?: Region[];
  evidence?: Region[];
  /** The matches of a target that was ambiguous. */
  rivals?: Point[];
}

export interface FigureView {
  caption: string;
  picture: PictureView;
  marks: Marks;
}

export interface ComparisonView {
  baseline: PictureView;
  actual: PictureView;
  differences: Region[];
}

export interface ScreensView {
  figures: FigureView[];
  comparison?: ComparisonView;
}

export interface StepView extends ScreensView {
  text: string;
  status: StepStatus;
  hook?: string;
  duration: string;
  /** Its place in a file, how it found its targets, what decided its checks, and its notes. */
  remarks: string[];
  warnings: string[];
  thought?: string;
  steps: StepView[];
}

export interface FailureView extends ScreensView {
  place?: string;
  step?: string;
  message: string;
  source?: { firstLine: number; lines: string[]; line: number };
}

export interface FilmView extends Size {
  durationMs: number;
  patches: { timeMs: number; region: Region; address: string }[];
  inputs: {
    timeMs: number;
    kind: 'click' | 'move' | 'drag' | 'scroll' | 'press' | 'type';
    at?: Point;
    text?: string;
  }[];
  steps: { startMs: number; endMs: number; text: string; status: StepStatus }[];
  checks: { timeMs: number; text: string; box?: Region }[];
}

export interface AttemptView {
  title: string;
  status: TestStatus;
  failures: FailureView[];
  steps: StepView[];
  film?: FilmView;
}

export interface PlaybookChangeView {
  file: string;
  summary: string;
  /** The lines of a unified diff, each with its sign. */
  lines: string[];
}

export interface TestView {
  id: string;
  name: string;
  file: string;
  line: number;
  status: TestStatus;
  duration: string;
  modelCalls: string;
  tags: string[];
  /** Why it was skipped, or why a green status still fails the run. */
  remark?: string;
  trend: string;
  history: { startedAt: string; status: TestStatus; duration: string }[];
  attempts: AttemptView[];
  /** The index of the attempt that gave the test its status. */
  deciding: number;
  variables: Record<string, string>;
  extracted: Record<string, string | number>;
  files: { name: string; address: string }[];
  repairs: PlaybookChangeView[];
  bugReport?: string;
}

export interface ReportState {
  summary: string;
  isGreen: boolean;
  runId: string;
  startedAt: string;
  /** By file. Those that need a look come first. */
  tests: TestView[];
  errors: FailureView[];
  warnings: string[];
  changes: { title: string; playbooks: PlaybookChangeView[] };
}
