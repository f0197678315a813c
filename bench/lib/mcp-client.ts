// The SDK's own client, talking to the real `deskhand mcp`.
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { getEncoding } from 'js-tiktoken';
import { CLI } from './project.ts';

const CALL_MS = 600_000;
let encoding;

export const tokensIn = (text) => (encoding ??= getEncoding('o200k_base')).encode(text).length;

export async function connectMcp(cwd, args, env) {
  const client = new Client({ name: 'test', version: '1' });
  const transport = new StdioClientTransport({
    command: process.execPath,
    args: [CLI, 'mcp', ...args],
    cwd,
    env: { ...process.env, ...env },
  });
  const [heard, faults] = [[], []];
  // Anything but the protocol on standard output ends up here.
  client.onerror = (error) => faults.push(error.message);
  await client.connect(transport);
  async function call(name, input = {}, options = {}) {
    const { content, isError = false } = await client.callTool({ name, arguments: input }, undefined, {
      timeout: CALL_MS,
      ...options,
    });
    const image = content.find(({ type }) => type === 'image');
    heard.push(content[0].text);
    return { text: content[0].text, isError, image: image && Buffer.from(image.data, 'base64') };
  }
  return { client, transport, heard, faults, call, step: (step, more) => call('step', { step, ...more }) };
}

/** The targets in the answer of `screen`, by the first JSON value of each item. */
export function targetsIn(text) {
  const list = text.split('\n').slice(
    2,
    text.split('\n').findLastIndex((line) => line.startsWith('</')),
  );
  const string = String.raw`"(?:[^"\\]|\\.)*"`;
  const item = new RegExp(String.raw`(?:^| \| )(?:[a-z]+ )?(${string}|\{(?:${string}|[^"}])*\})(?: = ${string})?`, 'g');
  return list.flatMap((line) => [...line.matchAll(item)].map(([, json]) => JSON.parse(json)));
}
