import { z } from 'zod';
import { parseStep } from '../authoring/suite-file.ts';
import { DeskhandError, hasCode } from '../core/errors.ts';
import { displayPath } from '../core/files.ts';
import type { Commands } from './page/state.ts';
import { checkAt } from './pointing.ts';
import type { Debugger } from './running/debugger.ts';
import { STARTING, type Activity, type Studio } from './studio.ts';

export interface Command<Fields> {
  fields: z.ZodType<Fields>;
  /** Shown while it works. A command with none does not wait for its turn. */
  activity?: Activity | ((studio: Studio) => Activity);
  run(studio: Studio, fields: Fields): unknown;
}

const text = z.string();
const id = z.number().int();
const none = z.object({});
const nextStep = z.object({ index: id, text });
const testName = z.object({ file: text, test: text });
const named = z.object({ id: text });
export const pointSchema = z.object({ x: z.number().int().min(0), y: z.number().int().min(0) });

const SAVING = { doing: 'Saving' };
const WRITING = { doing: 'Writing' };
const READING = { doing: 'Reading the screen' };
const SECRET_NAME = /^[A-Za-z_]\w*$/;

function refuse(problem: string): never {
  throw new DeskhandError('BAD_OPTION', problem);
}

function valuesIn(lines: string): Map<string, string> {
  const pairs = lines
    .split(/\r?\n/)
    .filter((line) => line.trim())
    .map((line) => /^\s*([A-Za-z_][\w-]*)\s*=(.*)$/.exec(line) ?? refuse(`Write "${line}" as NAME=VALUE.`));
  return new Map(pairs.map(([, name, value]) => [name!, value!.trim()]));
}

/** What is copied from a terminal or a file often ends in a line break, which would send a form. */
const pasted = (value: string): string => value.replace(/\r\n?/g, '\n').replace(/\n+$/, '');

function secretValue(name: string, given: string): string {
  const value = pasted(given);
  if (!SECRET_NAME.test(name))
    refuse('Name the secret with letters, digits and "_", as an environment variable is named.');
  return value && !/\p{Cc}/u.test(value) ? value : refuse('A secret is one line of text. Copy it again.');
}

const editingDraft = <Fields>(fields: z.ZodType<Fields>, edit: Command<Fields>['run']): Command<Fields> => ({
  fields,
  activity: { doing: 'Working out the last steps' },
  run: (studio, given) => studio.drafting.seal().then(() => edit(studio, given)),
});

/** It takes its turn, so that input by hand has reached the desktop before the test goes on. */
const goingOn = (go: (running: Debugger) => void): Command<Commands['step']> => ({
  fields: nextStep,
  activity: { doing: 'Running a test', drives: true },
  run({ runs }, next) {
    const running = runs.pausedAt(next);
    if (running) go(running);
  },
});

const deciding = (choice: 'accept' | 'reject'): Command<Commands['accept']> => ({
  fields: named,
  activity: WRITING,
  run: async (studio, { id }) =>
    studio.tell(`${choice === 'accept' ? 'Accepted' : 'Rejected'}. ${await studio.review.decide(id, choice)}`),
});

export const COMMANDS: { [Name in keyof Commands]: Command<Commands[Name]> } = {
  open: {
    fields: z.object({ file: text.optional() }),
    activity: STARTING,
    run: async (studio, { file }) => studio.open(file && (await studio.suites.require(file))),
  },
  view: {
    fields: z.object({ file: text, test: text.optional() }),
    run: async (studio, { file, test }) => (studio.viewed = { file: await studio.suites.require(file), test }),
  },
  'set-secret': {
    fields: z.object({ name: text, value: text }),
    activity: SAVING,
    run: ({ stage }, { name, value }) => stage.addSecret(name, secretValue(name, value)),
  },
  paste: {
    fields: z.object({ text, secret: text.optional() }),
    async run(studio, { text: given, secret }) {
      const { stage, drafting } = studio;
      stage.requireDesktop();
      if (studio.lockedBy) refuse(`The text was not sent. The studio is busy: ${studio.lockedBy}.`);
      const value = secret === undefined ? pasted(given) : secretValue(secret, given);
      if (secret !== undefined) drafting.draft.nameSecret(secret, value, true);
      await stage.input!.paste(value, !!drafting.draft.nameOfSecret(value));
    },
  },

  record: {
    fields: none,
    activity: ({ stage, runs }) => (stage.isAlive && !runs.debugger ? { doing: 'Starting to record' } : STARTING),
    run: (studio) => studio.startRecording(),
  },
  'stop-recording': {
    fields: none,
    activity: { doing: 'Watching what stays on screen' },
    run: ({ drafting }) => drafting.stop(),
  },
  try: {
    fields: z.object({ text }),
    activity: { doing: 'Running the step', drives: true },
    run: (studio, fields) => studio.tryStep(fields.text),
  },
  'add-check': editingDraft(pointSchema, async ({ stage, drafting }, point) =>
    drafting.draft.addCheck(await checkAt(stage.requireDesktop().context!, await stage.view(), point)),
  ),
  seal: editingDraft(none, () => undefined),
  edit: editingDraft(z.object({ id, text }), ({ drafting, file }, fields) =>
    drafting.draft.replace(fields.id, parseStep(fields.text, file)),
  ),
  remove: editingDraft(z.object({ id }), ({ drafting }, fields) => drafting.draft.replace(fields.id)),
  'remove-check': editingDraft(z.object({ id, check: text }), ({ drafting }, fields) =>
    drafting.draft.removeCheck(fields.id, fields.check),
  ),
  move: editingDraft(z.object({ id, index: id }), ({ drafting }, fields) =>
    drafting.draft.move(fields.id, fields.index),
  ),
  discard: editingDraft(none, ({ drafting }) => drafting.draft.discard()),
  undo: editingDraft(none, ({ drafting }) => drafting.draft.undo()),
  'save-test': {
    fields: z.object({ name: text }),
    activity: SAVING,
    run: (studio, { name }) => studio.drafting.saveTest(studio.file, name).then(() => studio.emit('saved')),
  },
  'save-flow': {
    fields: z.object({ goal: text, values: text }),
    activity: SAVING,
    run: ({ drafting, file }, { goal, values }) =>
      drafting.saveFlow(file, goal.trim() || refuse('Give the flow a goal.'), valuesIn(values)),
  },

  run: {
    fields: testName,
    activity: STARTING,
    run: async (studio, { file, test }) => (await studio.debug(await studio.suites.require(file), test)).go('all'),
  },
  debug: {
    fields: testName,
    activity: STARTING,
    run: async (studio, { file, test }) => studio.debug(await studio.suites.require(file), test),
  },
  'run-all': {
    fields: z.object({ tests: z.array(testName) }),
    activity: STARTING,
    run(studio, { tests }) {
      const chosen = new Set(tests.map(({ file, test }) => `${file}\n${test}`));
      return studio.runAll((file, test) => chosen.has(`${displayPath(file)}\n${test}`));
    },
  },
  watch: { fields: z.object({ isOn: z.boolean() }), run: (studio, { isOn }) => studio.setWatching(isOn) },
  pause: { fields: none, run: ({ runs }) => runs.debugger?.pause() },
  continue: goingOn((running) => running.go('all')),
  step: goingOn((running) => running.go('step')),
  skip: goingOn((running) => running.go('step', 'It was skipped in the studio.')),
  'done-by-hand': goingOn((running) => running.go('all', 'It was done by hand.')),
  retarget: {
    fields: nextStep.extend(pointSchema.shape),
    activity: READING,
    run: ({ runs }, { x, y, ...next }) => runs.retarget(next, { x, y }),
  },
  stop: {
    fields: nextStep.partial(),
    activity: { doing: 'Stopping, and cleaning up', drives: true },
    async run(studio, { index = -1, text: edited = '' }) {
      try {
        studio.runs.pausedAt({ index, text: edited });
      } catch (error) {
        // An edit that does not parse must not keep a test from stopping.
        if (!hasCode(error, 'BAD_FILE', 'BAD_OPTION')) throw error;
        studio.tell(`Your edit has a mistake, and was dropped. ${error.message}\n${edited}`, true);
      }
      await studio.runs.stop();
    },
  },
  'keep-edit': {
    fields: named,
    activity: SAVING,
    async run(studio, fields) {
      const { edits, debugger: running } = studio.runs;
      studio.tell(`The step is saved at ${await edits.keep(fields.id, studio.settings.vars, running?.source)}.`);
    },
  },
  'discard-edit': { fields: named, activity: WRITING, run: ({ runs }, fields) => runs.discardEdit(fields.id) },

  accept: deciding('accept'),
  reject: deciding('reject'),
  'undo-decision': {
    fields: named,
    activity: WRITING,
    run: async (studio, fields) => studio.tell(`Undone. ${await studio.review.undo(fields.id)}`),
  },
};
