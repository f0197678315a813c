import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { meaningOf } from '../../bench/icons/meanings.ts';
import { packagePath } from '../../src/core/package.ts';
import { blankFrame, cloneFrame, outlined, pixelsOf } from '../../src/image/frame.ts';
import { setTiles, TILE_PX, tilesOf } from '../../src/image/tiles.ts';
import { detector } from '../../src/scene/detect/detector.ts';
import { graphOf, LABEL_SLOTS, SLOTS } from '../../src/scene/detect/graph.ts';
import { iconKeyOf, iconPatchOf, PATCH_BYTES, patchKeyOf, patchOf } from '../../src/scene/detect/patches.ts';
import { findOutlines } from '../../src/scene/detect/rectangles.ts';
import { loadWeights } from '../../src/scene/detect/weights.ts';
import { temporaryFolder } from '../support/project.ts';

const SCREEN = { width: 400, height: 300 };
const UNIT = 12;
const between = (min, max) => fc.integer({ min, max });
const boxes = fc.record({ x: between(5, 150), y: between(5, 120), width: between(40, 240), height: between(16, 170) });
const proposals = fc.record({
  box: boxes,
  sources: fc.constantFrom(['text'], ['mark'], ['surface'], ['text', 'mark']),
});

test('any rectangle that is drawn is proposed, with or without a title in its top', () => {
  fc.assert(
    fc.property(boxes, fc.boolean(), (box, hasTitle) => {
      const frame = outlined(blankFrame(SCREEN), [box], 0xffffff);
      for (const y of hasTitle ? [box.y - 2, box.y - 1] : [])
        pixelsOf(frame).fill(0xff000000, y * SCREEN.width + box.x + 8, y * SCREEN.width + box.x + 30);
      expect(findOutlines(frame, UNIT).rectangles).toContainEqual(box);
    }),
  );
});

test('a patch has its own colour, wherever its box is and whatever its size', () => {
  const anywhere = fc.record({
    x: between(-20, 420),
    y: between(-20, 320),
    width: between(1, 500),
    height: between(1, 400),
  });
  fc.assert(
    fc.property(anywhere, between(0, 0xffffff), (box, colour) => {
      const frame = blankFrame(SCREEN);
      pixelsOf(frame).fill(colour);
      const wanted = Uint8Array.from({ length: PATCH_BYTES }, (_, at) => colour >>> (8 * (at % 3)));
      expect(Buffer.compare(patchOf(frame, { box, sources: ['surface'] }, UNIT), wanted)).toBe(0);
    }),
  );
});

test('a pixel that leaves the key of a patch as it was leaves the patch too', () => {
  const small = fc.record({ x: between(0, 380), y: between(0, 280), width: between(1, 20), height: between(1, 20) });
  const anyProposal = fc.oneof(proposals, fc.record({ box: small, sources: fc.constantFrom(['text'], ['mark']) }));
  fc.assert(
    fc.property(anyProposal, (proposal) => {
      const plain = outlined(blankFrame(SCREEN), [proposal.box], 0xffffff);
      for (const [keyOf, make] of [
        [(frame) => patchKeyOf(frame, proposal, UNIT), (frame) => patchOf(frame, proposal, UNIT)],
        [(frame) => iconKeyOf(frame, proposal.box), (frame) => iconPatchOf(frame, proposal.box)],
      ]) {
        // Every tile that the key does not depend on is painted over at once.
        const painted = cloneFrame(plain);
        const hashes = tilesOf(plain).hashes;
        for (const tile of hashes.keys()) {
          const probe = { ...plain };
          setTiles(probe, { ...tilesOf(plain), hashes: hashes.with(tile, hashes[tile] ^ 1) });
          if (keyOf(probe) === keyOf(plain)) paintTile(painted, tile);
        }
        expect(keyOf(painted)).toBe(keyOf(plain));
        expect(make(painted).join()).toBe(make(plain).join());
      }
    }),
    { numRuns: 50 },
  );
});

function paintTile(frame, tile) {
  const columns = Math.ceil(frame.width / TILE_PX.width);
  const left = (tile % columns) * TILE_PX.width;
  const top = Math.floor(tile / columns) * TILE_PX.height;
  for (let y = top; y < Math.min(frame.height, top + TILE_PX.height); y++)
    pixelsOf(frame).fill(
      0xff2080f0,
      y * frame.width + left,
      y * frame.width + Math.min(frame.width, left + TILE_PX.width),
    );
}

test('only texts are offered as labels, and each of them once', () => {
  fc.assert(
    fc.property(fc.array(proposals, { maxLength: 30 }), (all) => {
      const { neighbours } = graphOf(all, SCREEN, UNIT);
      for (const index of all.keys()) {
        const offered = [...neighbours.subarray(index * SLOTS, index * SLOTS + LABEL_SLOTS)].filter(
          (each) => each !== index,
        );
        expect(offered.filter((each) => !all[each].sources.includes('text'))).toEqual([]);
        expect(new Set(offered).size).toBe(offered.length);
      }
    }),
  );
});

test('a frame has the same parts whether they are awaited or waited for, and whatever came before', async () => {
  const frames = [40, 90, 140].map((y) =>
    outlined(blankFrame(SCREEN), [{ x: 30, y, width: 200, height: 28 }], 0x999999),
  );
  const awaited = frames.map((frame) => detector().find(frame));
  const waited = frames.toReversed().map((frame) => detector().findNow(frame));
  expect(await Promise.all(awaited)).toEqual(waited.toReversed());
  expect(waited.map(({ enclosures }) => enclosures.some(({ y }) => y === 140))).toEqual([true, false, false]);
  expect(detector().findNow(blankFrame({ width: 1, height: 1 })).controls).toEqual([]);
});

test('damaged weights are refused by name', () => {
  const folder = temporaryFolder();
  cpSync(packagePath('weights'), folder, { recursive: true });
  expect(loadWeights(folder).version).toBe(loadWeights().version);
  const bytes = readFileSync(join(folder, 'graph.onnx'));
  bytes[bytes.length >> 1] ^= 1;
  writeFileSync(join(folder, 'graph.onnx'), bytes);
  expect(() => loadWeights(folder)).toThrow(/graph\.onnx.*damaged.*Install Deskhand again/s);
});

test.each([
  ['trash-2', 'delete'],
  ['delete-20-regular', 'delete'],
  ['edit-copy-symbolic', 'copy'],
  ['umbrella', 'other'],
  ['trash-off', undefined],
])('the icon %s is labelled %s', (name, meaning) => {
  expect(meaningOf(name)).toBe(meaning);
});
