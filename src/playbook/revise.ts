import { dirname, join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { slug } from '../core/names.ts';
import { flowForGoal, goalKey, parsePlaybook, type Flow, type Playbook } from '../language/playbook.ts';
import { inlineYaml, stepLines } from '../language/step-text.ts';
import type { Step } from '../language/step.ts';
import {
  afterRun,
  flowFingerprint,
  linesFingerprint,
  MIN_REPLAY_CONFIDENCE,
  NEW_FLOW,
  scoreOf,
  type Score,
} from './confidence.ts';
import type { Discovery, Outcome } from './outcomes.ts';
import { checksFingerprint, checksInLines, losesChecks, personsChecks } from './own-checks.ts';
import { YamlEditor, type Block } from './yaml-editor.ts';

export interface Revision {
  source: string;
  images: Record<string, string>;
  /** One line for each thing that was done, or left undone and why. */
  remarks: string[];
}

/** What one flow should look like afterwards. */
interface Change {
  name: string;
  goal: string;
  score: Score;
  steps: string[][];
  fullLog?: string[][];
  staysEdited?: boolean;
  kind?: string;
  images?: Record<string, string>;
  notes?: string[];
  remark?: string;
}

const MAX_NOTES = 30; // More would not fit the navigator's prompt.

/** Applies one run's outcomes to a playbook as it now stands on disk. */
export function revise(source: string, path: string, service: string, outcomes: readonly Outcome[]): Revision {
  const playbook = parsePlaybook(source, path);
  const remarks: string[] = [];
  const changes = [
    ...changesToFlows(playbook, dirname(path), outcomes, remarks),
    ...newFlows(playbook, dirname(path), outcomes, remarks),
  ].filter(({ name, steps }) => {
    const flow = playbook.flows.get(name);
    const isWeaker = flow && losesChecks(flow, checksInLines(steps, path));
    if (isWeaker) remarks.push(`${name}: left alone, because the change would drop a check that a person wrote`);
    return !isWeaker;
  });
  const attempt = (text: string, some: Change[]): string | undefined => spliceChecked(text, path, service, some);
  // A change that cannot be spliced safely, as into a flow that is a YAML alias, must not hold back the others.
  let revised = attempt(source, changes);
  let made = changes;
  if (revised === undefined) {
    revised = source;
    made = changes.filter((change) => {
      const next = attempt(revised!, [change]);
      if (next === undefined)
        remarks.push(`${change.name}: not updated, because that would change what shares its YAML anchor or alias`);
      revised = next ?? revised;
      return next !== undefined;
    });
  }
  const anchors = outcomes.flatMap((outcome) => (outcome.kind === 'anchored' ? [outcome] : []));
  const images = Object.fromEntries([...anchors, ...made].flatMap((each) => Object.entries(each.images ?? {})));
  return {
    source: revised,
    images,
    remarks: [...made.flatMap(({ name, remark }) => (remark ? [`${name}: ${remark}`] : [])), ...remarks],
  };
}

function* changesToFlows(
  playbook: Playbook,
  folder: string,
  outcomes: readonly Outcome[],
  remarks: string[],
): Generator<Change> {
  const runs = outcomes.filter((outcome) => outcome.kind === 'replayed' || outcome.kind === 'healed');
  for (const name of new Set(runs.map(({ flow }) => flow))) {
    const flow = playbook.flows.get(name);
    const own = runs.filter((run) => run.flow === name);
    if (!flow || own.some(({ ran }) => ran !== flowFingerprint(flow, folder))) {
      remarks.push(`${name}: left alone, because it was edited after the run read it`);
      continue;
    }
    if (own.some(({ score }) => score && !isDeepStrictEqual(score, scoreOf(flow)))) {
      remarks.push(`${name}: left alone, because its score has moved since the shards ran`);
      continue;
    }
    const lines = (steps: Step[]): string[][] => steps.map((step) => stepLines(step, folder));
    const unchanged = { name, goal: flow.goal, steps: lines(flow.steps) };
    // The reasoner's version of a repair follows the one that was logged.
    const repair = own.findLast((run) => run.kind === 'healed');
    const failed = own.some((run) => run.kind === 'replayed' && !run.success);
    const before = scoreOf(flow);
    if (repair && !flow.locked) {
      const score = failed ? afterRun(before, false) : { ...before, streak: 1 };
      yield { ...unchanged, steps: repair.steps, images: repair.images, score, remark: 'repaired' };
      continue;
    }
    const score = afterRun(before, !failed && !repair);
    const moved =
      score.confidence === before.confidence ? undefined : `confidence ${before.confidence} -> ${score.confidence}`;
    const isAsItRan = flow.ran === flowFingerprint(flow, folder);
    const mayRestore = failed && !flow.locked && isAsItRan;
    if (mayRestore && flow.fullLog)
      yield {
        ...unchanged,
        steps: lines(flow.fullLog),
        score,
        remark: 'its shortened steps failed, so the full log is back',
      };
    else
      yield {
        ...unchanged,
        score,
        fullLog: failed && isAsItRan && flow.fullLog ? lines(flow.fullLog) : undefined,
        // A correction that works must not become a hint, and be learnt over, before its score has caught up.
        staysEdited: !failed && !isAsItRan && score.confidence < MIN_REPLAY_CONFIDENCE,
        remark: repair ? 'needs a repair, but is locked' : moved,
      };
  }
}

function* newFlows(
  playbook: Playbook,
  folder: string,
  outcomes: readonly Outcome[],
  remarks: string[],
): Generator<Change> {
  const names = new Set(playbook.flows.keys());
  const discoveries = new Map(
    outcomes.flatMap((each): [string, Discovery][] => (each.kind === 'discovered' ? [[goalKey(each.goal), each]] : [])),
  );
  for (const { goal, replaces, log, edited, objection, images } of discoveries.values()) {
    if (objection) continue;
    const existing = flowForGoal(playbook, goal);
    if (existing && (existing.locked || replaces !== flowFingerprint(existing, folder))) {
      remarks.push(`${existing.name}: left alone, because it was written after the run read the playbook`);
      continue;
    }
    const stem = edited?.name ?? slug(goal.replace(/\$\{[^}]*\}/g, ''), 'flow');
    let name = existing?.name ?? stem;
    for (let number = 2; !existing && names.has(name); number++) name = `${stem}-${number}`;
    names.add(name);
    const all = log.map(({ lines }) => lines);
    const steps = edited?.steps ?? all;
    const fullLog = steps.length < all.length ? all : undefined;
    yield {
      name,
      goal,
      steps,
      fullLog,
      images,
      score: NEW_FLOW,
      kind: edited?.kind ?? 'execution',
      notes: edited?.notes,
      remark: existing ? 'learnt anew' : 'learnt',
    };
  }
}

/** The new source, if reading it back gives exactly the flows that were meant. */
function spliceChecked(source: string, path: string, service: string, changes: Change[]): string | undefined {
  const before = parsePlaybook(source, path);
  const folder = dirname(path);
  const state = (flow: Flow): string => JSON.stringify([flowFingerprint(flow, folder), scoreOf(flow)]);
  const wanted = new Map([...before.flows].map(([name, flow]) => [name, state(flow)]));
  for (const { name, goal, steps, score } of changes)
    wanted.set(name, JSON.stringify([linesFingerprint(goal, steps), score]));
  try {
    const revised = splice(source, before, folder, service, changes);
    const { flows } = parsePlaybook(revised, path);
    return flows.size === wanted.size && [...flows].every(([name, flow]) => wanted.get(name) === state(flow))
      ? revised
      : undefined;
  } catch {
    return undefined;
  }
}

function splice(source: string, playbook: Playbook, folder: string, service: string, changes: Change[]): string {
  if (changes.length === 0) return source;
  const editor = new YamlEditor(source);
  const { root } = editor;
  const flows = editor.mapAt(root, 'flows');
  if (!root)
    for (const [key, value] of [
      ['version', '1'],
      ['service', inlineYaml(service)],
    ] as const)
      editor.set(root, key, value);

  const added: [string, Block][] = [];
  for (const { name, goal, kind = '', score, steps, fullLog, staysEdited } of changes) {
    const flow = playbook.flows.get(name);
    const checks = checksInLines(steps, join(folder, service));
    const hasOwnChecks = checks.length > 0 && (!flow || personsChecks(flow).length === 0);
    const scalars = Object.entries({
      confidence: String(score.confidence),
      streak: String(score.streak),
      ...(!staysEdited && { ran: linesFingerprint(goal, steps) }),
      ...(hasOwnChecks && { learntChecks: checksFingerprint(checks) }),
    });
    if (!flow) {
      const log: [string, Block][] = fullLog ? [['fullLog', { items: fullLog }]] : [];
      added.push([
        inlineYaml(name),
        { entries: [['kind', kind], ['goal', inlineYaml(goal)], ...scalars, ['steps', { items: steps }], ...log] },
      ]);
      continue;
    }
    const node = editor.mapAt(flows, name);
    if (!node) throw new Error('The flow is an alias.');
    for (const [key, value] of scalars)
      if (String(flow[key as 'confidence' | 'streak' | 'ran' | 'learntChecks']) !== value)
        editor.set(node, key, value, 'steps');
    const lines = (list: Step[] = []): string[][] => list.map((step) => stepLines(step, folder));
    if (flowFingerprint(flow, folder) !== linesFingerprint(goal, steps))
      editor.editList(node, 'steps', lines(flow.steps), steps);
    if (fullLog) editor.editList(node, 'fullLog', lines(flow.fullLog), fullLog);
    else editor.remove(node, 'fullLog');
  }

  const notes = [...new Set([...playbook.notes, ...changes.flatMap((change) => change.notes ?? [])])].slice(
    0,
    MAX_NOTES,
  );
  const asItems = (texts: string[]): string[][] => texts.map((text) => [inlineYaml(text)]);
  if (notes.length > playbook.notes.length)
    editor.editList(root, 'notes', asItems(playbook.notes), asItems(notes), 'flows');
  if (flows?.items.length) for (const [name, block] of added) editor.set(flows, name, block);
  else if (added.length > 0) editor.set(root, 'flows', { entries: added });
  return editor.toString();
}
