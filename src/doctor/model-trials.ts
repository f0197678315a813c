import { contains, formatPoint, type Point, type Region } from '../core/geometry.ts';
import { packagePath } from '../core/package.ts';
import { formatDuration, type Progress } from '../core/progress.ts';
import type { Frame } from '../image/frame.ts';
import { loadImage } from '../image/image-file.ts';
import { ROLES, type Role } from '../language/models-config.ts';
import { dialectOf, type DialectChoice } from '../models/dialects/choose.ts';
import { extentOf, imageSize, toScreen } from '../models/dialects/grid.ts';
import type { Model, Models } from '../models/model.ts';
import { NAVIGATOR_TOKENS, screenshotFor } from '../models/navigator.ts';
import { summarise } from '../models/reasoner.ts';
import { judge } from '../models/verifier.ts';
import { fail, note, ok, warn, type Checkup, type Result } from './finding.ts';
import { WITHOUT } from './models.ts';

/** On presets/trial.png. They lie where no two ways of counting agree. */
const TARGETS: [string, Region][] = [
  ['the "Export" button', { x: 1080, y: 110, width: 140, height: 44 }],
  ['the "Archive" button', { x: 60, y: 690, width: 140, height: 44 }],
  ['the "Send invoice" button', { x: 1040, y: 690, width: 180, height: 44 }],
  ['the "Notes" field', { x: 700, y: 520, width: 200, height: 44 }],
];
const STATEMENTS: [string, boolean][] = [
  ['The invoice for Globex is marked as paid', true],
  ['The invoice for Initech is marked as paid', false],
  ['An error dialog says that the disk is full', false],
];
const STEP_LOG = {
  goal: 'Create an invoice for ${customer}',
  variables: { customer: 'Acme' },
  steps: ['click: New invoice', 'click: { label: Customer }', 'type: ${customer}', 'click: Save'].map((text) => ({
    text,
    thought: '',
  })),
};
const CHOICES: DialectChoice[] = [
  { dialect: 'ui-tars-1.5' },
  { dialect: 'ui-tars-1.0' },
  { dialect: 'computer-use' },
  { dialect: 'computer-use', coordinates: 'pixels' },
];

const TRIALS: Record<Role, (model: Model, frame: Frame, progress: Progress) => Promise<Result>> = {
  navigator: tryNavigator,
  verifier: tryVerifier,
  reasoner: tryReasoner,
};

/** Asks each role questions whose answers are known. */
export async function tryModels(checkup: Checkup, models: Models, only: Role[], progress: Progress): Promise<void> {
  const frame = await loadImage(packagePath('presets/trial.png'));
  for (const role of ROLES.filter((each) => only.length === 0 || only.includes(each)))
    await checkup.check('models', role, async () => {
      const model = models[role];
      const start = performance.now();
      if (!model) return note(WITHOUT[role]);
      const result = await TRIALS[role](model, frame, progress);
      const pace = formatDuration((performance.now() - start) / model.calls);
      return { ...result, detail: `${model.config.model} ${result.detail} A call took ${pace}.` };
    });
}

async function tryNavigator(model: Model, frame: Frame, progress: Progress): Promise<Result> {
  const { config } = model;
  const askIn = async (choice: DialectChoice, description: string): Promise<string> => {
    const dialect = dialectOf(choice);
    const prompt = dialect.ground(description, await screenshotFor(dialect, frame, config.maxWidth));
    return (await model.ask({ ...prompt, maxTokens: NAVIGATOR_TOKENS }, progress)).text;
  };
  /** Where a reply points, if it was asked in one dialect and is written in another. */
  const pointOf = (reply: string, asked: DialectChoice, written: DialectChoice): Point | undefined => {
    const dialect = dialectOf(written);
    const parsed = dialect.parse(reply);
    const move = typeof parsed === 'string' ? undefined : parsed.moves[0];
    const extent = extentOf(dialect.grid, imageSize(dialectOf(asked).grid, frame, config.maxWidth));
    return move?.kind === 'click' ? toScreen(move.at, extent, frame) : undefined;
  };
  const scored = (replies: string[], asked: DialectChoice, written: DialectChoice): boolean[] =>
    replies.map((reply, index) => {
      const point = pointOf(reply, asked, written);
      return !!point && contains(TARGETS[index]![1], point);
    });
  const hitsOf = (...given: Parameters<typeof scored>): number => scored(...given).filter(Boolean).length;
  const askAll = async (choice: DialectChoice): Promise<string[]> => {
    const replies: string[] = [];
    for (const [description] of TARGETS) replies.push(await askIn(choice, description));
    return replies;
  };
  const fitting = (replies: string[], asked: DialectChoice): DialectChoice | undefined =>
    CHOICES.find((written) => hitsOf(replies, asked, written) >= TARGETS.length - 1);

  const replies = await askAll(config);
  const hits = hitsOf(replies, config, config);
  const detail = `hit ${hits} of ${TARGETS.length} targets as ${config.dialect ?? 'ui-tars-1.5'}.`;
  if (hits === TARGETS.length) return ok(detail);
  if (hits === TARGETS.length - 1)
    return warn(detail, 'If it misses in runs too, try a larger or less quantised model.');

  // Some models answer only the prompt that they were trained on.
  const other = CHOICES[config.dialect === 'computer-use' ? 0 : 2]!;
  const right = fitting(replies, config) ?? fitting(await askAll(other), other);
  if (right) {
    const setting = Object.entries(right).map(([key, value]) => `${key}: ${value}`);
    const dropped = config.coordinates && !right.coordinates ? ', and remove "coordinates"' : '';
    return fail(`${detail} That is the wrong dialect.`, `Set "${setting.join(', ')}"${dropped}.`);
  }
  const miss = scored(replies, config, config).indexOf(false);
  const point = pointOf(replies[miss]!, config, config);
  return fail(
    `${detail} No other dialect does better.`,
    `Choose a model that was trained to point at controls. Asked for ${TARGETS[miss]![0]}, it ${point ? `clicked ${formatPoint(point)} and ` : ''}said: ${JSON.stringify(replies[miss]!.slice(0, 200))}`,
  );
}

async function tryVerifier(model: Model, frame: Frame, progress: Progress): Promise<Result> {
  const wrong: string[] = [];
  let passedFalse = false;
  for (const [statement, isTrue] of STATEMENTS) {
    const { verdict } = await judge(model, { statement, frame, framing: 'plain' }, progress);
    if (verdict !== (isTrue ? 'pass' : 'fail'))
      wrong.push(`"${statement}" is ${isTrue}, and its answer was: ${verdict}.`);
    passedFalse ||= verdict === 'pass' && !isTrue;
  }
  const detail = `judged ${STATEMENTS.length - wrong.length} of ${STATEMENTS.length} statements rightly.`;
  const advice = passedFalse ? 'Do not use it: it would pass a broken app.' : 'Choose a stronger vision model.';
  return wrong.length === 0 ? ok(detail) : fail(detail, [...wrong, advice].join('\n'));
}

async function tryReasoner(model: Model, _: Frame, progress: Progress): Promise<Result> {
  const summary = await summarise(model, STEP_LOG, progress);
  if (summary?.keep.join() === '1,2,3,4') return ok(`kept every step of a flow, and named it "${summary.name}".`);
  const detail = summary
    ? `kept steps [${summary.keep.join(', ')}] of a flow that needs all four.`
    : 'gave no usable answer.';
  return fail(detail, 'Choose a stronger model, or remove the role: flows are then written as they were logged.');
}
