import { DeskhandError, messageOf } from '../../core/errors.ts';
import type { Progress } from '../../core/progress.ts';
import { addressOf, type DataQuery } from '../../language/data.ts';
import { escapeTemplate } from '../../language/variables.ts';
import type { Context } from '../context.ts';
import { MAX_DATA_BYTES, tooLarge, type Reading } from './reading.ts';

const MAX_REDIRECTS = 5;
const REDIRECTS = [301, 302, 303, 307, 308];
const NO_SUCH_THING = [404, 410];

/** The headers go to the origin of the written address alone, and to none once a redirect has left it. */
export async function readAddress(context: Context, data: DataQuery, { signal }: Progress): Promise<Reading> {
  let url = addressOf(context.scope.variables.pieces(data.http!));
  let headers = headersOf(context, data);
  for (let redirects = 0; redirects <= MAX_REDIRECTS; redirects++) {
    requirePermitted(context, url, data, headers.length > 0);
    try {
      const response = await fetch(url, { headers, redirect: 'manual', signal });
      const location = REDIRECTS.includes(response.status) && response.headers.get('location');
      if (!location) return await readingOf(response);
      await response.body?.cancel();
      const next = new URL(location, url);
      if (!/^https?:$/.test(next.protocol))
        return { kind: 'unknown', reason: `It redirects to a ${next.protocol} address.` };
      if (next.origin !== url.origin) headers = [];
      url = next;
    } catch (error) {
      if (error instanceof DeskhandError) throw error;
      signal.throwIfAborted();
      const cause = (error as { cause?: NodeJS.ErrnoException }).cause;
      return { kind: 'unknown', reason: `${url.origin} did not answer: ${cause?.code ?? messageOf(cause ?? error)}.` };
    }
  }
  return { kind: 'unknown', reason: `It redirects more than ${MAX_REDIRECTS} times.` };
}

function headersOf({ scope, services }: Context, { headers = {} }: DataQuery): [string, string][] {
  return Object.entries(headers).map(([name, template]) => {
    const value = scope.variables
      .pieces(template)
      .map((piece) => (piece.kind === 'secret' ? services.secrets.reveal(piece.name) : piece.text))
      .join('');
    if (/^[\t\x20-\x7e\xa0-\xff]*$/.test(value)) return [name, value];
    throw new DeskhandError('BAD_FILE', `The header ${name} holds a line break or a sign outside Latin-1. Encode it.`);
  });
}

/** A redirect, or a value that was extracted, must not lead where the step itself could not ask. */
function requirePermitted({ services, scope }: Context, url: URL, { headers }: DataQuery, hasHeaders: boolean): void {
  const data = { http: escapeTemplate(url.href), headers: hasHeaders ? headers : undefined };
  const step = { position: scope.step.position, checks: [{ kind: 'data' as const, data }] };
  services.policy.permit?.(step, scope.variables, services.desktop.os);
}

async function readingOf({ ok, status, body }: Response): Promise<Reading> {
  const chunks: Uint8Array[] = [];
  let bytes = 0;
  for await (const chunk of (body ?? []) as AsyncIterable<Uint8Array>) {
    if ((bytes += chunk.length) > MAX_DATA_BYTES) throw tooLarge();
    chunks.push(chunk);
  }
  const text = new TextDecoder().decode(Buffer.concat(chunks));
  if (ok) return { kind: 'text', text };
  const reason = `It answered with the status ${status}.`;
  return NO_SUCH_THING.includes(status) ? { kind: 'absent', reason } : { kind: 'unknown', reason, output: text };
}
