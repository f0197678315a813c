import { fastify, type FastifyError, type FastifyInstance, type FastifyReply } from 'fastify';
import { randomUUID, timingSafeEqual } from 'node:crypto';
import { messageOf } from '../core/errors.ts';
import { didYouMean, fingerprint, legibleNumber } from '../core/names.ts';
import type { Workflow, Workflows } from '../language/workflows.ts';
import type { Dispatcher } from './dispatcher.ts';
import { MAX_BODY_BYTES, MAX_KEY_LENGTH, readInput } from './input.ts';
import type { KeyEntry, KeyStore } from './keys.ts';
import { openApiOf } from './openapi.ts';

const CODES = { created: 201, existed: 200, untouched: 503, unconfirmed: 502 };
const FIRST_SERVER_ERROR = 500;

interface Parts {
  file: Workflows;
  dispatcher: Dispatcher;
  keys: KeyStore;
  /** Why values of the right types must be refused all the same. */
  objectionsTo: (workflow: Workflow, values: ReadonlyMap<string, string>) => Promise<string[]>;
  token: string;
  log: (text: string) => void;
}

export function buildServer({ file, dispatcher, keys, objectionsTo, token, log }: Parts): FastifyInstance {
  const server = fastify({
    bodyLimit: MAX_BODY_BYTES,
    requestTimeout: 30_000,
    forceCloseConnections: true,
    genReqId: () => legibleNumber(randomUUID(), 14),
    frameworkErrors: (error, _, reply) => void refuse(reply, 400, error.message),
  });
  let runningKey: string | undefined;

  server.setNotFoundHandler((_, reply) => refuse(reply, 404, 'There is no such route. GET /openapi.json lists them.'));
  server.setErrorHandler(({ statusCode = 500, message }: FastifyError, _, reply) => {
    if (statusCode === 413) return refuse(reply, 413, `The body is over the limit of ${MAX_BODY_BYTES / 1024} KB.`);
    if (statusCode < FIRST_SERVER_ERROR)
      return refuse(reply, 400, `${message}. Send a JSON object, with Content-Type: application/json.`);
    // All that can throw comes before the app is touched.
    log(message);
    return refuse(reply, 503, 'The request could not be noted, so it was not run.');
  });
  server.get('/openapi.json', () => openApiOf(file));
  server.get('/health', (_, reply) =>
    send(reply, dispatcher.state === 'ready' ? 200 : 503, { status: dispatcher.state }),
  );

  server.post<{ Params: { name: string } }>('/workflows/:name', {
    // Before the body is read.
    onRequest: async ({ headers }, reply) => {
      const given = /^Bearer +(.*)$/i.exec(headers.authorization ?? '')?.[1] ?? '';
      if (timingSafeEqual(Buffer.from(fingerprint(given, 64)), Buffer.from(fingerprint(token, 64)))) return;
      await refuse(reply.header('www-authenticate', 'Bearer'), 401, 'Send the token as "Authorization: Bearer TOKEN".');
    },
    async handler({ id: requestId, params, headers, body }, reply) {
      const workflow = file.workflows.find(({ name }) => name === params.name);
      const names = file.workflows.map(({ name }) => name);
      if (!workflow) return refuse(reply, 404, `There is no such workflow.${didYouMean(params.name, names)}`);
      const values = readInput(workflow, body);
      if (Array.isArray(values)) return refuse(reply, 400, values.join(' '));
      const objections = await objectionsTo(workflow, values);
      if (objections.length > 0) return refuse(reply, 400, objections.join(' '));
      const key = headers['idempotency-key']?.toString();
      if (key === '' || (key?.length ?? 0) > MAX_KEY_LENGTH)
        return refuse(reply, 400, `An Idempotency-Key has 1 to ${MAX_KEY_LENGTH} characters.`);
      const entry = { version: 1 as const, requestId, request: fingerprint([workflow.name, ...values], 64) };
      const known = key === undefined ? undefined : keys.find(key);
      if (known?.request && known.request !== entry.request)
        return refuse(reply, 400, 'This Idempotency-Key was used for another request.');
      if (known && key !== runningKey) return answerAgain(reply, known);
      if (dispatcher.state !== 'ready')
        return refuse(reply, 503, `The desktop is ${dispatcher.state}. Nothing was changed.`, dispatcher.state);

      if (key !== undefined) keys.begin(key, entry);
      runningKey = key;
      dispatcher.take(workflow, values, requestId, (verdict) => {
        try {
          if (key !== undefined && 'values' in verdict) keys.confirm(key, { ...entry, values: verdict.values });
          if (key !== undefined && verdict.kind === 'untouched') keys.forget(key);
        } catch (error) {
          log(`The Idempotency-Key of request ${requestId} stays unfinished: ${messageOf(error)}`);
        }
        runningKey = undefined;
        log(`${requestId} ${workflow.name} ${CODES[verdict.kind]}`);
        const { kind, ...rest } = verdict;
        send(reply, CODES[kind], { status: kind, ...rest });
      });
      return reply;
    },
  });
  return server;
}

/** A second 201 would count one record twice. */
function answerAgain(reply: FastifyReply, { values, requestId: firstRequestId }: KeyEntry): FastifyReply {
  if (values) return send(reply, 200, { status: 'existed', firstRequestId, values });
  const message =
    "A request with this Idempotency-Key was begun and never confirmed, so it does not run again. Look at the app's state.";
  return send(reply, 502, { status: 'unconfirmed', firstRequestId, error: { code: 'NO_PROOF', message } });
}

function refuse(reply: FastifyReply, code: number, message: string, state = 'untouched'): FastifyReply {
  const [status, errorCode] = code === 503 ? [state, 'UNAVAILABLE'] : ['refused', 'BAD_REQUEST'];
  return send(reply, code, { status, error: { code: errorCode, message } });
}

function send(reply: FastifyReply, code: number, body: object): FastifyReply {
  if (code === 503) reply.header('retry-after', '2');
  return reply.code(code).send({ requestId: reply.request.id, ...body });
}
