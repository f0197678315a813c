import { createRequire } from 'node:module';
import { PassThrough } from 'node:stream';
import { setImmediate as nextTurn } from 'node:timers/promises';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Progress } from '../../src/core/progress.ts';
import { connectDesktop } from '../../src/desktop/desktop.ts';
import { Framebuffer } from '../../src/desktop/framebuffer.ts';
import { appleKeyboard } from '../../src/desktop/keyboard.ts';
import { fromBgrx } from '../../src/desktop/rfb/bgrx.ts';
import { ByteStream } from '../../src/desktop/rfb/byte-stream.ts';
import { answerChallenge } from '../../src/desktop/rfb/handshake.ts';
import { BGRX } from '../../src/desktop/rfb/pixel-format.ts';
import { readMessage } from '../../src/desktop/rfb/server-messages.ts';
import { ZrleDecoder } from '../../src/desktop/rfb/zrle.ts';
import { counted, greeting, listen, rectangle, solid, u32, update } from '../support/rfb-server.ts';

const [RED, BLUE] = [
  [255, 0, 0],
  [0, 0, 255],
];
const SESSION = Buffer.concat([
  update(rectangle([0, 0, 4, 2], -223), solid([0, 0, 4, 2], RED)),
  Buffer.of(2),
  Buffer.concat([Buffer.of(3, 0, 0, 0), counted('clipboard')]),
  update(
    rectangle([0, 0, 3, 2], -239, Buffer.alloc(26)),
    solid([0, 0, 1, 1], BLUE),
    rectangle([3, 1, 1, 1], 1, u32(0)),
  ),
  Buffer.concat([Buffer.of(0, 0, 255, 255), rectangle([0, 0, 0, 0], -224)]),
]);

async function decode(chunks) {
  const [socket, zrle] = [new PassThrough(), new ZrleDecoder()];
  const [stream, framebuffer] = [new ByteStream(socket), new Framebuffer({ width: 2, height: 2 })];
  void (async () => {
    for (const chunk of chunks) await nextTurn(socket.write(chunk));
    socket.end();
  })();
  try {
    for (;;) framebuffer.apply((await readMessage(stream, await stream.u8(), framebuffer.size, BGRX, zrle)) ?? []);
  } catch (error) {
    return { code: error.code, pixels: [...framebuffer.snapshot().data] };
  }
}

test('Raw, CopyRect, DesktopSize, cursors and LastRect give the same pixels however the stream is split', async () => {
  const pixels = [BLUE, RED, RED, RED, RED, RED, RED, BLUE].flatMap((colour) => [...colour, 255]);
  await fc.assert(
    fc.asyncProperty(fc.uniqueArray(fc.nat(SESSION.length)), async (cuts) => {
      const edges = [0, ...cuts.sort((a, b) => a - b), SESSION.length];
      expect(await decode(edges.slice(1).map((end, index) => SESSION.subarray(edges[index], end)))).toEqual({
        code: 'VNC_CLOSED',
        pixels,
      });
    }),
  );
});

test('a stream that is cut or damaged anywhere ends in a named error', async () => {
  await fc.assert(
    fc.asyncProperty(fc.nat(SESSION.length), fc.nat(SESSION.length - 1), fc.nat(255), async (length, at, byte) => {
      expect(
        (
          await decode([
            Buffer.from(SESSION)
              .fill(byte, at, at + 1)
              .subarray(0, length),
          ])
        ).code,
      ).toMatch(/^VNC_(CLOSED|PROTOCOL)$/);
    }),
    { numRuns: 500 },
  );
});

test.each([
  ['silence', 'VNC_TIMEOUT', []],
  ['a web server', 'VNC_PROTOCOL', [Buffer.from('HTTP/1.1 400 Bad Request\r\n')]],
  ['a refusal', 'VNC_AUTH_FAILED', [Buffer.from('RFB 003.008\n'), Buffer.of(0), counted('Too many tries')]],
  ['an absurd screen', 'VNC_PROTOCOL', [greeting(60_000, 60_000)]],
  ['no picture', 'VNC_TIMEOUT', [greeting(4, 4)]],
  ['an unknown message', 'VNC_PROTOCOL', [greeting(4, 4), Buffer.of(99)]],
  ['an absurd length', 'VNC_PROTOCOL', [greeting(4, 4), Buffer.of(3, 0, 0, 0), u32(0xffff_fff0)]],
  ['a rectangle off the screen', 'VNC_PROTOCOL', [greeting(4, 4), update(solid([3, 3, 2, 2], RED))]],
  ['half an update', 'VNC_TIMEOUT', [greeting(4, 4), update(solid([0, 0, 4, 4], RED)).subarray(0, 30)]],
])('%s from the server gives %s, not a hang', async (_, code, bytes) => {
  const address = await listen((socket) => socket.resume().write(Buffer.concat(bytes)));
  await expect(
    connectDesktop(address, new Progress(), { patienceMs: code === 'VNC_TIMEOUT' ? 300 : 30_000 }),
  ).rejects.toMatchObject({ code });
});

test('a server that stops answering yields no frame, and gets no input', async () => {
  let [frozen, keys] = [false, 0];
  const address = await listen((socket) => {
    socket.write(greeting(4, 4));
    socket.on('data', (data) => {
      keys += Number(data.includes(Buffer.of(4, 1, 0, 0)));
      if (!frozen && data.includes(Buffer.of(3, 0, 0, 0, 0, 0))) socket.write(update(solid([0, 0, 4, 4], RED)));
    });
  });
  const { screen, input, close } = await connectDesktop(address, new Progress(), { patienceMs: 1500 });
  frozen = true;
  expect(await input.perform([{ kind: 'type', text: 'a' }], new Progress())).toMatchObject({
    status: 'not_executed',
    cause: { code: 'VNC_TIMEOUT' },
  });
  await expect(screen.capture(new Progress())).rejects.toMatchObject({ code: 'VNC_TIMEOUT' });
  expect(keys).toBe(0);
  await close();
});

test("the password cipher agrees with rfb2's", () => {
  const { response } = createRequire(import.meta.url)('rfb2/d3des');
  fc.assert(
    fc.property(
      fc.uint8Array({ minLength: 16, maxLength: 16 }),
      fc.string({ minLength: 1, maxLength: 12 }),
      (challenge, password) => {
        expect(answerChallenge(Buffer.from(challenge), password)).toEqual(
          Buffer.from(response(Buffer.from(challenge), password)),
        );
      },
    ),
  );
});

test("Apple's server gets Alt for Command, Meta for Option, and Shift with the base key", () => {
  expect(appleKeyboard('linux').chord({ modifiers: ['mod'], key: 's' })).toEqual([0xffe3, 0x73]);
  expect(appleKeyboard('macos').chord({ modifiers: ['mod', 'alt'], key: 's' })).toEqual([0xffe9, 0xffe7, 0x73]);
  expect(['A', '*', 'é'].map(appleKeyboard('macos').character)).toEqual([[0xffe1, 0x61], [0xffe1, 0x38], undefined]);
});

test.each([0, 1, 5, 65_536, 65_539])(
  '%i pixels of B, G, R become opaque R, G, B, and their neighbours stay',
  (pixels) => {
    const bytes = Buffer.from(Array.from({ length: 4 * pixels + 8 }, (_, at) => at * 7));
    const wanted = Buffer.from(bytes);
    for (let at = 4; at < 4 + 4 * pixels; at += 4) wanted.set([bytes[at + 2], bytes[at + 1], bytes[at], 255], at);
    fromBgrx(bytes.subarray(4, -4));
    expect(bytes.equals(wanted)).toBe(true);
  },
);
