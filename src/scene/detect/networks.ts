import { env, InferenceSession, Tensor } from 'onnxruntime-web';
import type { Region } from '../../core/geometry.ts';
import { fingerprint } from '../../core/names.ts';
import type { Frame } from '../../image/frame.ts';
import { Recent } from '../../image/recent.ts';
import { CLASSES, FLAGS, ICON_NAMES, type Class, type Flag } from './classes.ts';
import { graphOf, LABEL_SLOTS, SLOTS, TRAITS } from './graph.ts';
import { ICON_SIDE, iconKeyOf, iconPatchOf, PATCH, patchKeyOf, patchOf } from './patches.ts';
import type { Proposal } from './proposals.ts';
import { NETWORKS, type NetworkName, type Weights } from './weights.ts';

/** A proposal, and the probabilities that the networks give it. */
export interface Verdict extends Proposal {
  classes: Record<Class, number>;
  flags: Record<Flag, number>;
  /** The texts near it, each with the probability that it is its label or title. */
  labels: { box: Region; confidence: number }[];
}

type Answer = { values?: Float32Array };

const REMEMBERED_PATCHES = 12_000; // About a dozen screens.
const BATCH = 64; // Larger batches are no quicker, and WebAssembly never gives their memory back.
const LEAST_MEANING = 0.02; // A less probable meaning of an icon is not kept.

/** Runs in WebAssembly on every machine, so that one frame has one scene. A patch that was seen before is not run again. */
export class Networks {
  private readonly looks = new Recent<Answer>(REMEMBERED_PATCHES);
  private readonly meanings = new Recent<Answer>(REMEMBERED_PATCHES);

  private constructor(private readonly sessions: Record<NetworkName, InferenceSession>) {}

  static async load(weights: Weights): Promise<Networks> {
    env.wasm.numThreads = 1;
    const sessions: Partial<Record<NetworkName, InferenceSession>> = {};
    for (const name of NETWORKS) sessions[name] = await InferenceSession.create(weights[name]);
    return new Networks(sessions as Record<NetworkName, InferenceSession>);
  }

  /** `proceed` throws once the answer is no longer wanted. */
  async judge(
    frame: Frame,
    proposals: readonly Proposal[],
    unit: number,
    proceed = (): void => undefined,
  ): Promise<Verdict[]> {
    const count = proposals.length;
    if (count === 0) return [];
    const patches = proposals.map((proposal) => ({
      key: patchKeyOf(frame, proposal, unit),
      make: () => patchOf(frame, proposal, unit),
    }));
    const looks = await eachOnce(this.looks, patches, async (batch) => {
      proceed();
      const shape = [batch.length, PATCH.height, PATCH.width, PATCH.channels];
      return (await this.sessions.patches.run({ patches: new Tensor(joined(batch), shape) })).looks!;
    });
    const { boxes, traits, neighbours } = graphOf(proposals, frame, unit);
    proceed();
    const answer = await this.sessions.graph.run({
      looks: new Tensor(joined(looks), [count, looks[0]!.length]),
      boxes: new Tensor(boxes, [count, boxes.length / count]),
      traits: new Tensor(traits, [count, TRAITS]),
      neighbours: new Tensor(neighbours, [count, SLOTS]),
    });
    return proposals.map((proposal, index) => ({
      ...proposal,
      classes: byName(CLASSES, rowOf(answer.classes!, index)),
      flags: byName(FLAGS, rowOf(answer.flags!, index)),
      labels: [...neighbours.subarray(index * SLOTS, index * SLOTS + LABEL_SLOTS)].flatMap((other, slot) =>
        other === index ? [] : { box: proposals[other]!.box, confidence: rowOf(answer.links!, index)[slot]! },
      ),
    }));
  }

  /** For each icon, the probabilities of the meanings that it may have. */
  async name(frame: Frame, icons: readonly Region[]): Promise<Record<string, number>[]> {
    const patches = icons.map((box) => ({ key: iconKeyOf(frame, box), make: () => iconPatchOf(frame, box) }));
    const rows = await eachOnce(this.meanings, patches, async (batch) => {
      const ink = new Tensor(joined(batch), [batch.length, 1, ICON_SIDE, ICON_SIDE]);
      return (await this.sessions.icons.run({ ink })).meanings!;
    });
    return rows.map((row) =>
      Object.fromEntries(Object.entries(byName(ICON_NAMES, row)).filter(([, share]) => share >= LEAST_MEANING)),
    );
  }
}

/** The network's answer to each patch. `known` has the earlier answers, both by a patch's place and by its content. */
async function eachOnce<Patch extends Uint8Array | Float32Array>(
  known: Recent<Answer>,
  patches: readonly { key: string; make: () => Patch }[],
  run: (batch: Patch[]) => Promise<Tensor>,
): Promise<Float32Array[]> {
  const unanswered = new Map<Answer, Patch>();
  const slots = patches.map(({ key, make }) => {
    let patch: Patch | undefined;
    const slot = known.get(key, () => known.get(fingerprint(new Uint8Array((patch = make()).buffer), 16), () => ({})));
    if (!slot.values && !unanswered.has(slot)) unanswered.set(slot, patch ?? make());
    return slot;
  });
  const fresh = [...unanswered];
  for (let first = 0; first < fresh.length; first += BATCH) {
    const batch = fresh.slice(first, first + BATCH);
    const answer = await run(batch.map(([, patch]) => patch));
    for (const [at, [slot]] of batch.entries()) slot.values = rowOf(answer, at).slice();
  }
  return slots.map(({ values }) => values!);
}

function joined(rows: readonly (Uint8Array | Float32Array)[]): Float32Array {
  const all = new Float32Array(rows.length * rows[0]!.length);
  for (const [at, row] of rows.entries()) all.set(row, at * row.length);
  return all;
}

const rowOf = ({ data, dims: [, length] }: Tensor, row: number): Float32Array =>
  (data as Float32Array).subarray(row * length!, (row + 1) * length!);

const byName = <Name extends string>(names: readonly Name[], values: Float32Array): Record<Name, number> =>
  Object.fromEntries(names.map((name, at) => [name, values[at]])) as Record<Name, number>;
