import { z } from 'zod';
import { area, centre, grow, intersection, whole, type Region } from '../core/geometry.ts';
import type { Progress } from '../core/progress.ts';
import { crop, type Frame } from '../image/frame.ts';
import { encodePng, scale } from '../image/image-file.ts';
import type { ValueType } from '../language/extraction.ts';
import { jsonIn, scaledFor, type Model } from './model.ts';
import { promptText } from './prompts.ts';

export interface Verdict {
  verdict: 'pass' | 'fail' | 'unsure' | 'malformed';
  observed: string;
  /** Where the evidence is, in screen pixels, if the model wrote it as it was asked to. */
  region?: Region;
  /** Where it is if the model gave two corners instead, as Qwen's do whatever they are asked: in thousandths, or in pixels. */
  corners?: Region[];
}

export interface Question {
  statement: string;
  frame: Frame;
  /** Shown enlarged beside the whole frame. */
  detail?: Region;
  framing: 'plain' | 'sceptical';
}

const answer = z.object({
  observed: z.string(),
  verdict: z.enum(['pass', 'fail', 'unsure']),
  region: z.array(z.number()).length(4).optional(),
});
const tolerant = answer.extend({ region: answer.shape.region.catch(undefined) });

const UNLIKELY_REGION_SHARE = 0.1; // Of the screen. Corners that are taken for a size give a region larger than this.
const DETAIL = { minWidth: 320, minHeight: 160, margin: 40, side: 896 }; // Pixels of the enlarged crop.

export function judge(model: Model, { frame, ...asked }: Question, progress: Progress): Promise<Verdict> {
  return model.converse({ kind: 'judge', asked, frame }, () => ask(model, { frame, ...asked }, progress));
}

async function ask(
  model: Model,
  { statement, frame, detail, framing }: Question,
  progress: Progress,
): Promise<Verdict> {
  const { shown, factor } = await scaledFor(model, frame);
  const images = await Promise.all([shown, ...(detail ? [await enlarged(frame, detail)] : [])].map(encodePng));
  const legend = `The first image is the whole screen, ${shown.width}x${shown.height}.${detail ? ' The second is a part of it, enlarged.' : ''}`;
  const messages = [
    { role: 'system' as const, text: `${promptText(`verifier-${framing}.md`)}\n${promptText('verifier-rules.md')}` },
    { role: 'user' as const, text: `${legend}\nStatement: ${statement}`, images },
  ];
  const reply = await model.ask(
    { messages, maxTokens: 400, schema: z.toJSONSchema(answer, { target: 'draft-7' }) },
    progress,
  );
  const parsed = tolerant.safeParse(jsonIn(reply)).data;
  if (!parsed) return { verdict: 'malformed', observed: reply.text.slice(0, 300) };
  return { verdict: parsed.verdict, observed: parsed.observed, ...readingsOf(parsed.region, frame, factor) };
}

function readingsOf(
  [a = 0, b = 0, c = 0, d = 0]: number[] = [],
  frame: Frame,
  factor: number,
): Pick<Verdict, 'region' | 'corners'> {
  const scaled = (width: number, height: number, across: number, down = across): Region[] => {
    const x = Math.round(a * across);
    const y = Math.round(b * down);
    const region = intersection(
      { x, y, width: Math.round(width * across), height: Math.round(height * down) },
      whole(frame),
    );
    return area(region) > 0 ? [region] : [];
  };
  const [region] = scaled(c, d, 1 / factor);
  if (c <= a || d <= b) return { region };
  const inThousandths = Math.max(c, d) <= 1000 ? scaled(c - a, d - b, frame.width / 1000, frame.height / 1000) : [];
  const isLikely = region && area(region) < UNLIKELY_REGION_SHARE * area(frame);
  return { region: isLikely ? region : undefined, corners: [...inThousandths, ...scaled(c - a, d - b, 1 / factor)] };
}

export interface Wanted {
  name: string;
  type: ValueType;
  about?: string;
}

/** Each value as the verifier says that it is printed. One that it does not give is left out. */
export function readValues(
  model: Model,
  wanted: Wanted[],
  frame: Frame,
  progress: Progress,
): Promise<Record<string, string>> {
  return model.converse({ kind: 'extract', asked: wanted, frame }, async () => {
    const list = wanted.map(({ name, type, about }) => `${name} (${type})${about ? `: ${about}` : ''}`).join('\n');
    const messages = [
      { role: 'system' as const, text: promptText('extract.md') },
      { role: 'user' as const, text: list, images: [await encodePng((await scaledFor(model, frame)).shown)] },
    ];
    const shape = z.object(Object.fromEntries(wanted.map(({ name }) => [name, z.string().nullable()])));
    const schema = z.toJSONSchema(shape, { target: 'draft-7' });
    const reply = jsonIn(await model.ask({ messages, maxTokens: 600, schema }, progress));
    const given = Object.entries(z.record(z.string(), z.unknown()).safeParse(reply).data ?? {});
    return Object.fromEntries(
      given.flatMap(([name, value]) =>
        typeof value === 'string' || typeof value === 'number' ? [[name, String(value)]] : [],
      ),
    );
  });
}

/** With enough of its surroundings to make sense, and large enough for one digit to be legible. */
function enlarged(frame: Frame, detail: Region): Promise<Frame> {
  const wanted = grow(detail, DETAIL.margin);
  const width = Math.max(DETAIL.minWidth, wanted.width);
  const height = Math.max(DETAIL.minHeight, wanted.height);
  const { x, y } = centre(detail);
  const part = crop(frame, { x: Math.max(0, x - (width >> 1)), y: Math.max(0, y - (height >> 1)), width, height });
  return scale(part, Math.min(3, DETAIL.side / Math.max(part.width, part.height)));
}
