import { formatPosition } from '../../core/errors.ts';
import { centre, formatPoint } from '../../core/geometry.ts';
import { formatDuration } from '../../core/progress.ts';
import type { Screenshot, StepRecord } from '../../engine/trace/record.ts';
import { everyStep, type Failure } from '../../runner/results.ts';
import { describeMeans } from '../wording.ts';
import type { FailureView, FigureView, Marks, PictureView, ScreensView, StepView } from './types.ts';

/** Gives the address at which a page finds a picture of the results, or nothing if it must not show that file. */
export type AddressOf = (file: string) => string | undefined;

type Picture = Pick<Screenshot, 'file'> & Partial<Screenshot>;

export function pictureView({ file, width, height }: Picture, addressOf: AddressOf): PictureView | undefined {
  const address = addressOf(file);
  return address === undefined ? undefined : { address, width, height };
}

export function stepViews(steps: readonly StepRecord[], addressOf: AddressOf): StepView[] {
  return steps.map((step) => ({
    text: step.text,
    status: step.status,
    hook: step.hook,
    duration: formatDuration(step.durationMs),
    remarks: [
      [formatPosition(step.position), describeMeans(step)].filter(Boolean).join(' · '),
      ...step.checks.map(describeEvidence),
      ...Object.entries(step.values ?? {}).map(([name, value]) => `${name} = ${JSON.stringify(value)}`),
      ...step.notes,
    ],
    warnings: step.warnings,
    thought: step.thought,
    ...screensOf(step, addressOf),
    steps: stepViews(step.steps, addressOf),
  }));
}

/** The message, and the screens that explain it. */
export function failureView(error: Failure, records: readonly StepRecord[], addressOf: AddressOf): FailureView {
  const { position, source, screenshot } = error;
  const about = {
    place: position && formatPosition(position),
    step: error.step,
    message: error.message,
    source: position && source && { firstLine: position.line - source.index, lines: source.lines, line: position.line },
  };
  const steps = everyStep(records);
  const isOwn = (step: StepRecord): boolean =>
    step.status === 'failed' && step.text === error.step && (!position || step.position.line === position.line);
  const index = steps.findIndex((step) => isOwn(step) && step.after);
  const step = steps[index];
  if (!step)
    return { ...about, figures: screenshot ? figure('When it failed', { file: screenshot }, {}, addressOf) : [] };
  const shown: StepRecord = { ...step, after: { ...step.after!, file: screenshot ?? step.after!.file } };
  // A check that stands alone fails because of the action before it. A target that is missing does not.
  const cause = !step.before && error.code === 'CHECK_FAILED' && steps.slice(0, index).findLast(({ before }) => before);
  return { ...about, ...screensOf(shown, addressOf, cause || undefined) };
}

/** `cause` is the earlier step whose action this one checks. */
function screensOf(step: StepRecord, addressOf: AddressOf, cause?: StepRecord): ScreensView {
  const { after, comparison, checks, status, rivals } = step;
  const inputs = inputFigures(cause ?? step, cause ? `Before the earlier step ${cause.text}` : 'Before', addressOf);
  const baseline = comparison && pictureView(comparison.baseline, addressOf);
  const actual = after && pictureView(after, addressOf);
  if (baseline && actual)
    return { figures: inputs, comparison: { baseline, actual, differences: comparison.differences } };
  const outcome = status === 'failed' ? 'When it failed' : 'After';
  const caption = rivals ? `${outcome}, with ${rivals.length} matches` : outcome;
  const marks = { evidence: checks.flatMap(({ box }) => box ?? []), rivals };
  return { figures: [...inputs, ...(after ? figure(caption, after, marks, addressOf) : [])] };
}

/** Each click is drawn on the screen that it was aimed at. */
function inputFigures({ before, targets }: StepRecord, caption: string, addressOf: AddressOf): FigureView[] {
  const pictures = targets.length > 0 ? targets.map(({ on }) => on ?? before) : [before];
  const distinct = new Map(pictures.flatMap((picture) => (picture ? [[picture.file, picture] as const] : [])));
  return [...distinct.values()].flatMap((picture, at) => {
    const clicks = targets.filter((_, index) => pictures[index]?.file === picture.file).map(({ point }) => point);
    return figure(at === 0 ? caption : `Click ${at + 1}`, picture, { clicks }, addressOf);
  });
}

function figure(caption: string, shown: Picture, marks: Marks, addressOf: AddressOf): FigureView[] {
  const picture = pictureView(shown, addressOf);
  return picture ? [{ caption, picture, marks }] : [];
}

function describeEvidence({ text, by, on, box, turnedTrue }: StepRecord['checks'][number]): string {
  const grounds = on ? `: ${on}` : box ? `, at ${formatPoint(centre(box))}` : '';
  return `${text} ${turnedTrue ? 'turned true' : 'held'}. Decided by the ${by}${grounds}`;
}
