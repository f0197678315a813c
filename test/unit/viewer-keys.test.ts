import fc from 'fast-check';
import { expect, test } from 'vitest';
import { appleKeyboard, standardKeyboard } from '../../src/desktop/keyboard.ts';
import { keyEvent } from '../../src/desktop/rfb/client-messages.ts';
import { edited, fieldText } from '../../src/studio/recording/corrections.ts';
import { GestureReader } from '../../src/studio/recording/gestures.ts';
import { parseChord } from '../../src/core/keys.ts';
import { ViewerKeys } from '../../src/vm/kept/viewer-keys.ts';

// As noVNC sends them on a Mac.
const KEYS = {
  leftOption: 0xff7e,
  rightOption: 0xfe03,
  leftCommand: 0xffe9,
  rightCommand: 0xffeb,
  shift: 0xffe1,
  left: 0xff51,
};
const keysymOf = (name) => KEYS[name] ?? name.charCodeAt(0);
const strike = (names) => [...names.map((name) => [name, true]), ...names.toReversed().map((name) => [name, false])];

function sent(events, keyboard) {
  const keys = new ViewerKeys(keyboard);
  return events.flatMap(([name, isDown]) => keys.translate(keyEvent(keysymOf(name), isDown)));
}

test.each([
  [['leftOption', 'left'], { kind: 'press', chord: { modifiers: ['alt'], key: 'left' } }],
  [['rightOption', 'shift', 'left'], { kind: 'press', chord: { modifiers: ['shift', 'alt'], key: 'left' } }],
  [['rightCommand', 'a'], { kind: 'press', chord: { modifiers: ['mod'], key: 'a' } }],
  [['leftCommand', 'a'], { kind: 'press', chord: { modifiers: ['mod'], key: 'a' } }],
  [['leftOption', 'leftCommand', 'i'], { kind: 'press', chord: { modifiers: ['mod', 'alt'], key: 'i' } }],
  [['leftOption', '@'], { kind: 'type', text: '@' }],
  [['a'], { kind: 'type', text: 'a' }],
])('%j from a Mac is recorded on a macOS guest as %j', (names, gesture) => {
  const keyboard = appleKeyboard('macos');
  const modifiers = ['shift', 'alt', 'mod'].map((name) => [keyboard.chord({ modifiers: [name] })[0], name]);
  const reader = new GestureReader(new Map(modifiers));
  expect(sent(strike(names), keyboard).flatMap((message) => reader.read(message, 0)?.gesture ?? [])).toEqual([gesture]);
});

test('once the viewer has let go of every key, none is down on the desktop', () => {
  const names = [...Object.keys(KEYS), 'a', '@', 'é'];
  const events = fc.array(fc.tuple(fc.constantFrom(...names), fc.boolean()));
  fc.assert(
    fc.property(events, fc.constantFrom(appleKeyboard('macos'), standardKeyboard('linux')), (some, keyboard) => {
      const down = new Set();
      for (const message of sent([...some, ...names.map((name) => [name, false])], keyboard))
        down[message[1] ? 'add' : 'delete'](message.readUInt32BE(4));
      expect([...down]).toEqual([]);
    }),
  );
});

test.each([
  ['pssword|home|right|a', 'password'],
  ['passwort|left|delete|d', 'password'],
  ['wrong|mod+a|password', 'password'],
  ['passXXrd|left|left|shift+left|shift+left|wo', 'password'],
  ['wrong|mod+backspace|password', 'password'],
  ['password|mod+a|left|space', ' password'],
])('the keys %s leave %j in a masked field', (keys, text) => {
  const gestures = keys.split('|').map((each) => {
    const chord = parseChord(each);
    return typeof chord === 'string' || each.length === 1 ? { kind: 'type', text: each } : { kind: 'press', chord };
  });
  expect(gestures.reduce((field, gesture) => edited(field, gesture), fieldText('')).characters.join('')).toBe(text);
  expect(edited(fieldText(text), { kind: 'press', chord: parseChord('tab') })).toBeUndefined();
});
