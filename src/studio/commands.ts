import { z } from 'zod';
import { parseStep, textOfStep } from '../authoring/suite-file.ts';
import { DeskhandError } from '../core/errors.ts';
import { suggestionsIn } from './review.ts';
import type { Studio } from './studio.ts';

/** What the page's buttons and forms send. */
export const fieldsSchema = z.object({
  id: z.string().default(''),
  index: z.coerce.number().int().default(0),
  name: z.string().default(''),
  text: z.string().default(''),
  goal: z.string().default(''),
  x: z.coerce.number().int().default(0),
  y: z.coerce.number().int().default(0),
});

interface Command {
  /** Shown while it works. One without does not wait for its turn. */
  doing?: string;
  run(studio: Studio, fields: z.infer<typeof fieldsSchema>, suites: () => Promise<string[]>): unknown;
}

function refuse(problem: string): never {
  throw new DeskhandError('BAD_OPTION', problem);
}

function valuesIn(text: string): Map<string, string> {
  const pairs = text
    .split(/\r?\n/)
    .filter((line) => line.trim())
    .map((line) => /^\s*([A-Za-z_][\w-]*)\s*=(.*)$/.exec(line) ?? refuse(`Write "${line}" as NAME=VALUE.`));
  return new Map(pairs.map(([, name, value]) => [name!, value!.trim()]));
}

const editing = (edit: Command['run']): Command => ({
  doing: 'Working out the last steps',
  run: (studio, ...rest) => studio.seal().then(() => edit(studio, ...rest)),
});

const deciding = (choice: 'accept' | 'reject'): Command => ({
  doing: 'Writing',
  async run(studio, { id }) {
    const suggestion =
      (await suggestionsIn(studio.settings.out)).find((each) => each.id === id) ??
      refuse('That has been decided already.');
    await suggestion[choice]();
    studio.tell(`${choice === 'accept' ? 'Accepted' : 'Rejected'}. ${suggestion.title}`);
  },
});

export const COMMANDS = new Map<string, Command>(
  Object.entries({
    open: {
      doing: 'Starting a desktop',
      async run(studio, { name }, suites) {
        const file = name || studio.file;
        if (file !== studio.file && !(await suites()).includes(file)) refuse(`There is no suite ${file}.`);
        await studio.open(file, true);
      },
    },
    record: { doing: 'Starting to record', run: (studio) => studio.startRecording() },
    'stop-recording': { doing: 'Watching what stays on screen', run: (studio) => studio.stopRecording() },
    try: { doing: 'Running the step', run: (studio, { text }) => studio.tryStep(text) },
    point: { doing: 'Reading the screen', run: (studio, { x, y }) => studio.addCheckAt({ x, y }) },
    edit: editing((studio, { id, text }) => studio.draft.replace(Number(id), parseStep(text, studio.file))),
    remove: editing((studio, { id }) => studio.draft.replace(Number(id))),
    'remove-check': editing(({ draft }, { id, index }) => {
      const { step } = draft.find(Number(id));
      const checks = step.checks.toSpliced(index, 1);
      draft.replace(Number(id), (step.action ?? checks[0]) && { ...step, checks });
    }),
    discard: editing((studio) => studio.draft.clear()),
    'save-test': { doing: 'Saving', run: (studio, { name }) => studio.saveTest(name) },
    'save-flow': {
      doing: 'Saving',
      run: (studio, { goal, text }) => studio.saveFlow(goal.trim() || refuse('Give the flow a goal.'), valuesIn(text)),
    },
    run: { doing: 'Starting a desktop', run: async (studio, { name }) => (await studio.debug(name)).go('all') },
    debug: { doing: 'Starting a desktop', run: async (studio, { name }) => void (await studio.debug(name)) },
    pause: { run: (studio) => studio.debugger?.pause() },
    continue: { run: (studio) => studio.debugger?.go('all') },
    step: {
      run({ debugger: running, file }, { text }) {
        const next = running?.plan[running.next]?.step;
        const edited = text.trim() && next ? parseStep(text, file) : undefined;
        running?.go('step', edited && textOfStep(edited, file) !== textOfStep(next!, file) ? edited : undefined);
      },
    },
    skip: { run: (studio) => studio.debugger?.skip() },
    stop: { doing: 'Stopping', run: (studio) => studio.debugger?.stop() },
    accept: deciding('accept'),
    reject: deciding('reject'),
  } satisfies Record<string, Command>),
);
