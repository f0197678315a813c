import { createDecipheriv, createDiffieHellmanGroup, createHash } from 'node:crypto';
import { PassThrough } from 'node:stream';
import { constants, deflateSync } from 'node:zlib';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Progress } from '../../src/core/progress.ts';
import { connectDesktop } from '../../src/desktop/desktop.ts';
import { ByteStream } from '../../src/desktop/rfb/byte-stream.ts';
import { BGRX } from '../../src/desktop/rfb/pixel-format.ts';
import { ZrleDecoder } from '../../src/desktop/rfb/zrle.ts';
import { greeting, listen, solid, u32, update } from '../support/rfb-server.ts';

/** Screen Sharing's side of the login, with Node's own Diffie-Hellman. */
function screenSharing(account) {
  return listen(async (socket) => {
    const [stream, keys] = [new ByteStream(socket), createDiffieHellmanGroup('modp2')];
    const padded = (bytes) => Buffer.concat([Buffer.alloc(128 - bytes.length), bytes]);
    try {
      socket.write('RFB 003.889\n');
      if (String(await stream.read(12)) !== 'RFB 003.008\n') return socket.end();
      socket.write(Buffer.of(4, 30, 33, 36, 35));
      if ((await stream.u8()) !== 30) return socket.end();
      socket.write(Buffer.concat([Buffer.of(0, 2, 0, 128), keys.getPrime(), padded(keys.generateKeys())]));
      const [block, theirs] = [await stream.read(128), await stream.read(128)];
      const fields = createDecipheriv(
        'aes-128-ecb',
        createHash('md5')
          .update(padded(keys.computeSecret(theirs)))
          .digest(),
        null,
      )
        .setAutoPadding(false)
        .update(block);
      const given = [0, 64].map((at) => fields.toString('utf8', at, fields.indexOf(0, at)));
      if (given.join(':') !== account) return socket.write(u32(1));
      socket.write(Buffer.concat([greeting(4, 4, 'A Mac').subarray(14), update(solid([0, 0, 4, 4], [1, 2, 3]))]));
    } catch {
      // The client has hung up.
    }
  });
}

test('Screen Sharing takes an account, and a wrong or missing one is named', async () => {
  const address = await screenSharing('lume:pässword: longer than eight');
  const connect = (credentials) => connectDesktop({ ...address, ...credentials }, new Progress());
  const desktop = await connect({ user: 'lume', password: 'pässword: longer than eight' });
  expect([desktop.os, ...desktop.screen.last.data.subarray(0, 3)]).toEqual(['macos', 1, 2, 3]);
  await desktop.close();
  await expect(connect({ user: 'lume', password: 'wrong' })).rejects.toThrow('refused the password');
  await expect(connect({ password: 'alone' })).rejects.toThrow('vnc://USER:PASSWORD@');
});

async function decode(tiles, size) {
  const [socket, packed] = [new PassThrough(), deflateSync(tiles, { finishFlush: constants.Z_SYNC_FLUSH })];
  socket.end(Buffer.concat([u32(packed.length), packed]));
  return [...new Uint32Array((await new ZrleDecoder().read(new ByteStream(socket), size, BGRX)).buffer)];
}

test.each([
  ['raw', [0, 1, 0, 0, 2, 0, 0, 2, 0, 0, 2, 0, 0, 1, 0, 0, 1, 0, 0]],
  ['packed palette', [2, 1, 0, 0, 2, 0, 0, 0b0110_0000, 0b1000_0000]],
  ['plain runs', [128, 1, 0, 0, 0, 2, 0, 0, 2, 1, 0, 0, 1]],
  ['palette runs', [130, 1, 0, 0, 2, 0, 0, 0, 129, 2, 128, 1]],
])('a ZRLE tile of %s gives its pixels', async (_, tile) => {
  expect(await decode(Buffer.from(tile), { width: 3, height: 2 })).toEqual([1, 2, 2, 2, 1, 1]);
});

test('any ZRLE data gives the right number of pixels or a named error, and a bomb is refused', async () => {
  await fc.assert(
    fc.asyncProperty(fc.uint8Array({ maxLength: 200 }), async (tiles) => {
      expect([70 * 2, 'VNC_PROTOCOL']).toContain(
        await decode(tiles, { width: 70, height: 2 }).then(
          ({ length }) => length,
          ({ code }) => code,
        ),
      );
    }),
  );
  await expect(decode(Buffer.alloc(1e6), { width: 8, height: 8 })).rejects.toThrow('larger than its rectangle');
});
