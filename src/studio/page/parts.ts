// The parts of the page's state, apart from the source and the steps of the test that it shows.
import { textOfStep } from '../../authoring/suite-file.ts';
import { asDeskhandError } from '../../core/errors.ts';
import { displayPath } from '../../core/files.ts';
import { describeCheck, describeStep } from '../../language/step-text.ts';
import { playbookChangeView } from '../../report/view/report.ts';
import { pictureView } from '../../report/view/steps.ts';
import { idOf } from '../../runner/plan.ts';
import type { Proposal } from '../review/review.ts';
import { hasOneTarget } from '../running/retarget.ts';
import type { Studio } from '../studio.ts';
import type { SuiteFile } from '../suite-files.ts';
import type {
  DebuggerState,
  DesktopState,
  DraftState,
  EditState,
  ProjectState,
  ProposalState,
  StatusState,
  StudioState,
} from './state.ts';
import type { Publish } from './viewed.ts';

export function statusState({ activity, notice, lockedBy, hasRefusedInput, isClosed }: Studio): StatusState {
  return { busyWith: activity?.doing, notice, lockedBy, hasRefusedInput, isClosed };
}

export function projectState({ file, runs, isWatching }: Studio, files: readonly SuiteFile[]): ProjectState {
  const { batch, debugger: debugged, outcomes } = runs;
  const running =
    debugged?.state === 'running'
      ? { file: displayPath(debugged.source.file), name: debugged.test.name }
      : batch?.current;
  const suites = files.map(({ file: path, source, problem }) => ({
    file: displayPath(path),
    problem: problem?.describe(),
    tests: (source?.suite.tests ?? []).map((test) => {
      const isRunning = running?.file === displayPath(path) && running.name === test.name;
      const status = isRunning ? ('running' as const) : outcomes.of(idOf(source!.suite, test))?.status;
      return { name: test.name, tags: test.tags, status };
    }),
  }));
  return { file: displayPath(file), suites, isRunningAll: !!batch, isWatching };
}

export function desktopState({ stage, file, viewed }: Studio, files: readonly SuiteFile[]): DesktopState {
  const needed = files
    .filter((each) => each.file === file || each.file === viewed.file)
    .flatMap(({ source }) => source?.suite.secrets ?? []);
  const missingSecrets = [...new Set(needed)].filter((name) => !process.env[name] && !(name in stage.typedSecrets));
  return { size: stage.viewers.size, missingSecrets };
}

export function debuggerState({ runs }: Studio): DebuggerState | null {
  if (!runs.debugger) return null;
  const { source, test, state, remark, plan, next: index, hasNextFailed, failure } = runs.debugger;
  const planned = state === 'paused' ? plan[index] : undefined;
  const isTargetError = failure?.code === 'TARGET_NOT_FOUND' || failure?.code === 'TARGET_AMBIGUOUS';
  const next = planned && {
    index,
    text: runs.edits.at(source.file, planned.address)?.text ?? planned.text,
    hook: planned.address.hook,
    hasFailed: hasNextFailed,
    hasActed: runs.debugger.sentAction !== undefined,
    hasLostTarget: hasNextFailed && isTargetError && hasOneTarget(planned.step.action),
  };
  return { file: displayPath(source.file), test: test.name, state, remark, next };
}

export const editsState = ({ runs }: Studio): EditState[] =>
  runs.edits.all.map(({ id, address, before, text, hasPassed }) => ({
    id,
    title: `Step ${address.index + 1} of ${address.hook ?? address.test}`,
    before,
    text,
    hasPassed,
  }));

export function draftState({ drafting: { draft, recorder }, file }: Studio): DraftState {
  const steps = draft.steps.map(({ id, step, problem }) => ({
    id,
    action: step.action && describeStep({ ...step, checks: [] }),
    checks: step.checks.map(describeCheck),
    text: textOfStep(step, file),
    problem,
  }));
  return { isRecording: !!recorder, isBehind: !!recorder?.isBehind, canUndo: draft.canUndo, steps };
}

export async function reviewState({ review, settings }: Studio, publish: Publish): Promise<StudioState['review']> {
  const out = displayPath(settings.out);
  return review.list().then(
    (proposals) => ({ out, proposals: proposals.map((proposal) => proposalState(proposal, publish)) }),
    (error: unknown) => ({ out, proposals: [], problem: asDeskhandError(error).describe() }),
  );
}

function proposalState(
  { suggestion: { id, title, update, pictures }, decided }: Proposal,
  publish: Publish,
): ProposalState {
  if (decided) return { id, title, decision: `${decided.choice}ed`, figures: [] };
  const change = update && playbookChangeView(update);
  const actual = pictures && pictureView(pictures.proposed, publish);
  const baseline = pictures?.old && pictureView(pictures.old, publish);
  const differences = pictures?.differences ?? [];
  if (baseline && actual) return { id, title, comparison: { baseline, actual, differences }, figures: [] };
  return {
    id,
    title,
    change,
    figures: actual ? [{ caption: 'Proposed', picture: actual, marks: { differences } }] : [],
  };
}
