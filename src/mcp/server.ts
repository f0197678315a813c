import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { z } from 'zod';
import type { LiveSettings } from '../authoring/live.ts';
import { manifest } from '../core/package.ts';
import { Secrets } from '../core/secrets.ts';
import { name as nameShape } from '../language/shapes.ts';
import type { Suite } from '../language/suite.ts';
import { Calls } from './calls.ts';
import { Explorer } from './explorer.ts';
import { inProject } from './paths.ts';
import { permit, requireFile, type Grants } from './permissions.ts';
import { ABOUT_APP_CONTENT } from './reply.ts';
import { describeFailed, runTests } from './runs.ts';
import { saveFlow, saveTest } from './saving.ts';
import { STEP_KEYS } from './step-schema.ts';
import { aboutStep, INSTRUCTIONS } from './wording.ts';

const MAX_TEXT_CHARACTERS = 500; // Of a name, a path or a goal.
const MAX_STEP_CHARACTERS = 20_000; // As JSON. The gate lets a tenth of that be typed.

const text = (description: string): z.ZodString =>
  z.string().trim().min(1).max(MAX_TEXT_CHARACTERS).describe(description);
const skip = z
  .array(z.number().int().min(1))
  .default([])
  .describe('Numbers of passed steps to leave out, such as detours');
const step = z
  .looseObject({})
  .refine(
    (value) => JSON.stringify(value).length <= MAX_STEP_CHARACTERS,
    `A step may have ${MAX_STEP_CHARACTERS} characters.`,
  )
  .meta({ description: 'One step, as in a suite', properties: STEP_KEYS });

/** Steps are tried under the settings and hooks of the `named` suite. */
export function createServer(
  named: Suite,
  given: LiveSettings,
  grants: Grants,
  warn: (text: string) => void,
): { server: McpServer; close: () => Promise<void> } {
  const secrets = new Secrets(grants.secrets, process.env);
  const settings: LiveSettings = {
    ...given,
    permit: (...asked) => permit(grants, ...asked),
    permitFile: (path) => requireFile(grants, path),
  };
  const suite = { ...named, secrets: grants.secrets, tests: [] };
  const calls = new Calls(secrets);
  const explorer = new Explorer(suite, settings, warn);
  const { transcript } = explorer;
  const server = new McpServer({ name: 'deskhand', version: manifest().version }, { instructions: INSTRUCTIONS });

  server.registerTool(
    'screen',
    {
      description: `Lists the texts and controls on the live desktop, each with a target that "step" takes as it is. ${ABOUT_APP_CONTENT}`,
      inputSchema: {
        image: z.boolean().default(false).describe('Also return a picture, as for icons and layout'),
        page: z.number().int().min(1).optional().describe('For the rest of a long list'),
      },
      annotations: { readOnlyHint: true },
    },
    ({ image, page }, request) => calls.answer(request, (call) => explorer.screen(call, image, page)),
  );
  server.registerTool(
    'step',
    {
      description: secrets.scrub(aboutStep(grants)),
      inputSchema: {
        step,
        restart: z.boolean().default(false).describe('First forget the unsaved steps, and start a clean desktop'),
      },
    },
    (input, request) => calls.answer(request, (call) => explorer.step(input.step, input.restart, call)),
  );
  server.registerTool(
    'save_test',
    {
      description:
        'Adds the steps that passed since the last save to a suite, as one test, and keeps the rest of the file. It warns of actions that nothing checks.',
      inputSchema: {
        file: text('A path in the project that ends in .suite.yaml. It need not exist'),
        name: text('What the test does'),
        skip,
      },
      annotations: { destructiveHint: false },
    },
    (input, request) =>
      calls.answer(request, async () => {
        const file = inProject(input.file);
        const reply = await saveTest(transcript.select(input.skip, grants.secrets), file, input.name, suite, settings);
        return (transcript.clear('saved'), reply);
      }),
  );
  server.registerTool(
    'save_flow',
    {
      description:
        'Saves the steps that passed since the last save as a flow in playbooks/SERVICE.yaml, which tests can use again with other values. A check must have turned true after the last action.',
      inputSchema: {
        service: z
          .string()
          .regex(new RegExp(nameShape.schema.pattern as string))
          .describe('A name for the app, such as "shop"'),
        goal: text('With its variables, such as "Create an invoice for ${customer}"'),
        vars: z
          .record(z.string(), z.union([z.string(), z.number()]))
          .default({})
          .describe('What each variable was in these steps, such as {"customer": "Acme"}'),
        skip,
      },
      annotations: { destructiveHint: false },
    },
    ({ service, goal, vars, skip: skipped }, request) =>
      calls.answer(request, async () => {
        const values = new Map([
          ...suite.vars,
          ...settings.vars,
          ...Object.entries(vars).map(([name, value]) => [name, `${value}`] as const),
        ]);
        const reply = await saveFlow(
          transcript.select(skipped, grants.secrets),
          { service, goal, values },
          suite,
          settings,
        );
        explorer.forgetPlaybooks();
        return (transcript.clear('saved'), reply);
      }),
  );
  server.registerTool(
    'run',
    {
      description:
        'Runs saved tests from their start, as "deskhand run" does, and sums up the results. It can take minutes.',
      inputSchema: {
        paths: z.array(text('A suite, or a folder of them')).min(1).default(['.']),
        grep: text('Only tests whose name matches').optional(),
      },
    },
    ({ paths, grep }, request) =>
      calls.answer(request, async (call) => {
        const own = paths.map(inProject);
        await explorer.yieldToRun();
        return runTests(own, grep, settings, call);
      }),
  );
  server.registerTool(
    'failure',
    {
      description: 'Gives the step, message and screen of a test that failed in the last run.',
      inputSchema: { test: text('Its name') },
      annotations: { readOnlyHint: true },
    },
    ({ test }, request) => calls.answer(request, (call) => describeFailed(test, settings, secrets, call)),
  );
  return { server, close: () => calls.close().finally(() => explorer.close()) };
}
