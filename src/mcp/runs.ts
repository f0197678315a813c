import { join } from 'node:path';
import type { LiveSettings } from '../authoring/live.ts';
import { DeskhandError, formatPosition } from '../core/errors.ts';
import { displayPath } from '../core/files.ts';
import { whole } from '../core/geometry.ts';
import { count, didYouMean } from '../core/names.ts';
import type { Secrets } from '../core/secrets.ts';
import { Redactor } from '../engine/screen/redactor.ts';
import { loadImage } from '../image/image-file.ts';
import { openReader } from '../models/reader.ts';
import { writeReports } from '../report/files.ts';
import { describeFailure, describeRun } from '../report/wording.ts';
import { historyPath, noteHistory } from '../runner/history.ts';
import { loadModelsConfig } from '../runner/project.ts';
import { readResults, REPORT_FILE, SCREENSHOT_PATH, withResultsFolder } from '../runner/results-file.ts';
import { decidingAttempt, everyStep, failureOf, type RunEvent, type TestResult } from '../runner/results.ts';
import { runSuites } from '../runner/suites.ts';
import type { Call } from './calls.ts';
import { fromApp, type Reply } from './reply.ts';
import { describeScreen } from './screen-text.ts';

const MAX_MESSAGE_LINES = 6; // The tool "failure" gives all.
const MAX_LISTED_TESTS = 30; // The rest are in the report.

export async function runTests(
  paths: string[],
  grep: string | undefined,
  settings: LiveSettings,
  call: Call,
): Promise<Reply> {
  const emit = (event: RunEvent): void => {
    if (event.kind === 'notice') call.tell(event.text);
    else if (event.kind === 'test-started') call.tell(event.name);
    else if (event.kind === 'step-started' && event.depth === 0) call.tell(event.step.text);
  };
  const result = await withResultsFolder(settings.out, async () => {
    const own = await runSuites({ ...settings, paths, grep, workers: 1, failOn: [], tags: [] }, call.progress, emit);
    await noteHistory(historyPath(settings), own);
    await writeReports(own, settings.out);
    return own;
  });
  const { tests, errors, warnings, exitCode } = result;
  const sorted = tests.toSorted((a, b) => Number(!!failureOf(b)) - Number(!!failureOf(a)));
  return {
    lines: [
      tests.length > 0
        ? `${describeRun(result)}. Report: ${displayPath(join(settings.out, REPORT_FILE))}`
        : 'No test ran.',
      ...errors.map((error) => describeFailure(error)),
      tests.length > 0 && fromApp([...sorted.slice(0, MAX_LISTED_TESTS).flatMap(linesOfTest), ...warnings]),
      tests.length > MAX_LISTED_TESTS && `${count(tests.length - MAX_LISTED_TESTS, 'more test')} in the report.`,
      tests.some(failureOf) && 'For the screen of a failure, call "failure" with the name of its test.',
    ],
    isError: exitCode !== 0,
  };
}

function linesOfTest(test: TestResult): string[] {
  const failure = failureOf(test);
  const warned = everyStep(decidingAttempt(test)?.steps ?? []).flatMap(({ text, warnings }) =>
    warnings.map((each) => `  Warning, for ${text}: ${each}`),
  );
  return [
    `${test.status}: ${test.name} (${test.file})`,
    ...(failure
      ? [failure.step ?? '', ...failure.message.split('\n').slice(0, MAX_MESSAGE_LINES)].map((line) => `  ${line}`)
      : []),
    ...warned,
  ];
}

/** `secrets` are the server's, which may be more than the suite blacked out. */
export async function describeFailed(
  wanted: string,
  { out, models }: LiveSettings,
  secrets: Secrets,
  { progress }: Call,
): Promise<Reply> {
  const test = await findFailed(wanted, out);
  const { position, step, message, screenshot = '' } = failureOf(test)!;
  const lines = [
    `${test.status}: ${test.name}`,
    position && `At ${formatPosition(position)}`,
    step && `Step: ${step}`,
    fromApp(message.split('\n')),
  ];
  if (!SCREENSHOT_PATH.test(screenshot)) return { lines: [...lines, 'No picture of the screen was kept.'] };
  const reader = await openReader((await loadModelsConfig(models)).reader);
  try {
    const frame = await new Redactor(reader, secrets).redact(await loadImage(join(out, screenshot)));
    const view = { frame, bounds: whole(frame), reader, progress };
    // Its other pages cannot be asked for, since "screen" shows the live desktop.
    const [heading, list] = await describeScreen(view, (text) => secrets.resemble(text));
    return { lines: [...lines, heading, list], picture: frame };
  } finally {
    await reader.close();
  }
}

async function findFailed(wanted: string, out: string): Promise<TestResult> {
  const failed = (await readResults(out)).tests.filter(failureOf);
  if (failed.length === 0) throw new DeskhandError('BAD_OPTION', 'No test failed in the last run.');
  const named = failed.filter(({ id, name }) => name === wanted || id === wanted);
  const [test, other] =
    named.length > 0 ? named : failed.filter(({ name }) => name.toLowerCase().includes(wanted.toLowerCase()));
  if (test && !other) return test;
  const list = failed
    .slice(0, MAX_LISTED_TESTS)
    .map(({ name, file, id }) => `${JSON.stringify(name)} in ${file}, id ${id}`);
  const problem = other
    ? 'Several failed tests match that. Give an id.'
    : `No test of that name failed in the last run.${didYouMean(
        wanted,
        failed.map(({ name }) => name),
      )}`;
  throw new DeskhandError('BAD_OPTION', [problem, ...list].join('\n'));
}
