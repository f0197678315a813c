import { expect, test } from 'vitest';
import { DeskhandError } from '../../src/core/errors.ts';
import { Progress } from '../../src/core/progress.ts';
import { MacGuest } from '../../src/vm/guest/macos.ts';

const SCREEN = { x: 0, y: 0, width: 1280, height: 800 };
const FRONT = { name: 'TextEdit', bundle: '/TextEdit.app', pid: 7, points: SCREEN, windows: [] };
const foregroundWith = (runBriefly) => new MacGuest({ runBriefly }).foreground(SCREEN, new Progress());

test.each([
  ['says nothing', async () => ''],
  ['fails', () => Promise.reject(new DeskhandError('COMMAND_FAILED', 'No window server'))],
])('a guest whose osascript %s is unavailable, and the app is not blamed', async (_, runBriefly) => {
  await expect(foregroundWith(runBriefly)).rejects.toMatchObject({ code: 'DESKTOP_UNAVAILABLE' });
});

test('a guest that answers names the app in front', async () => {
  expect(await foregroundWith(async () => `answer ${JSON.stringify(FRONT)}`)).toMatchObject({ names: ['TextEdit'] });
});
