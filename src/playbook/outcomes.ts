import { z } from 'zod';
import { FLOW_KINDS } from '../language/playbook.ts';

/** PNG files in base64, by their path under playbooks/. */
const images = z.record(z.string().regex(/^(?!.*\.\.)[A-Za-z0-9][^\0]*\.png$/i), z.string());
const stepLines = z.array(z.string());
const service = z.string().regex(/^[A-Za-z0-9][\w.-]*$/);
/** The fingerprint of the flow as the run read it. If the file has another by now, a person's edit wins. */
const ran = z.string();

/** The flow's score as a shard read it. If the file has another by now, the outcome has been merged already. */
const score = z.object({ confidence: z.number(), streak: z.number() }).optional();

/** What a run learnt about one flow or anchor, complete enough to be applied by another process. */
export const outcomeSchema = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('replayed'), service, flow: z.string(), ran, score, success: z.boolean() }),
  z.object({ kind: z.literal('healed'), service, flow: z.string(), ran, score, steps: z.array(stepLines), images }),
  z.object({ kind: z.literal('anchored'), service, images }),
  z.object({
    kind: z.literal('discovered'),
    service,
    goal: z.string(),
    /** Set when a flow for this goal existed, but was trusted only as a hint. */
    replaces: ran.optional(),
    variables: z.record(z.string(), z.string()),
    log: z.array(z.object({ lines: stepLines, thought: z.string() })),
    images,
    /** Why the reasoner would not have it replayed. It is then not written. */
    objection: z.string().optional(),
    /** The reasoner's work, once it has been checked against the log. */
    edited: z
      .object({
        name: z.string(),
        kind: z.enum(FLOW_KINDS).optional(),
        steps: z.array(stepLines),
        notes: z.array(z.string()),
      })
      .optional(),
  }),
]);

export type Outcome = z.infer<typeof outcomeSchema>;
export type Discovery = Extract<Outcome, { kind: 'discovered' }>;
