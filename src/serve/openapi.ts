import type { Workflow, Workflows } from '../language/workflows.ts';
import { MAX_BODY_BYTES, MAX_CHARACTERS, MAX_KEY_LENGTH } from './input.ts';

const ANSWERS = {
  200: 'It existed already, or this Idempotency-Key was confirmed before',
  201: 'The app confirmed it on screen',
  400: 'Refused: the input is wrong',
  401: 'Refused: the token is wrong',
  413: `Refused: the body is over ${MAX_BODY_BYTES / 1024} KB`,
  502: 'The app was touched, and did not confirm',
  503: 'Busy, unhealthy or in doubt. Nothing was changed. Try again after Retry-After',
};

const json = (schema: object): object => ({ 'application/json': { schema } });
const answer = (description: string): object => ({
  description,
  content: json({ $ref: '#/components/schemas/Answer' }),
});

export function openApiOf({ suite, workflows }: Workflows): object {
  const text = { type: 'string' };
  const health = {
    operationId: '_health',
    responses: { 200: answer('A request would be taken now'), 503: answer('It would not') },
  };
  return {
    openapi: '3.1.0',
    info: { title: suite.service, version: '1' },
    paths: {
      '/health': { get: health },
      ...Object.fromEntries(workflows.map((each) => [`/workflows/${each.name}`, { post: operationOf(each) }])),
    },
    components: {
      securitySchemes: { token: { type: 'http', scheme: 'bearer' } },
      schemas: {
        Answer: {
          type: 'object',
          required: ['requestId', 'status'],
          properties: {
            requestId: text,
            firstRequestId: text,
            status: text,
            values: { type: 'object', additionalProperties: { type: ['string', 'number'] } },
            error: { type: 'object', properties: { code: text, message: text } },
          },
        },
      },
    },
  };
}

function operationOf({ name, input }: Workflow): object {
  const properties = [...input].map(([key, type]): [string, object] => [
    key,
    type === 'string' ? { type, minLength: 1, maxLength: MAX_CHARACTERS } : { type },
  ]);
  return {
    operationId: name,
    security: [{ token: [] }],
    parameters: [
      { name: 'Idempotency-Key', in: 'header', schema: { type: 'string', minLength: 1, maxLength: MAX_KEY_LENGTH } },
    ],
    requestBody: {
      required: input.size > 0,
      content: json({
        type: 'object',
        properties: Object.fromEntries(properties),
        required: [...input.keys()],
        additionalProperties: false,
      }),
    },
    responses: Object.fromEntries(Object.entries(ANSWERS).map(([code, description]) => [code, answer(description)])),
  };
}
