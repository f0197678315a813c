import fc from 'fast-check';
import { expect, test } from 'vitest';
import { eachHostOf, parseDesktopConfig, parseSshAddress } from '../../src/language/desktop-config.ts';
import { loopbackPortOf } from '../../src/vm/guest/loopback.ts';
import { desktopVariables } from '../../src/vm/guest/remote-x-session.ts';
import { crampedDesktop } from '../../src/vm/lume/display.ts';
import { addressIn, countLeases } from '../../src/vm/lume/leases.ts';
import { anyText } from '../support/arbitraries.ts';

const vnc = (lines) => parseDesktopConfig(`provider: vnc\n${lines}\n`, 'vm/box.yaml');

test.each([
  ['admin@192.168.64.5', { destination: 'admin@192.168.64.5' }],
  [' ssh://Admin@mac.example.test:2222 ', { destination: 'Admin@mac.example.test', port: 2222 }],
  ['olga@corp@[fd00::5]:22', { destination: 'olga@corp@fd00::5', port: 22 }],
  ['build-mac', { destination: 'build-mac' }],
])('ssh: %s', (text, address) => expect(parseSshAddress(text)).toEqual(address));

test('no SSH address is an option, or means anything to a shell', () => {
  const pieces = fc.oneof(anyText, fc.constantFrom('-o', 'a', '@', ':', '22', '$(', ' ', '[', '::1', ']', '%h', '\n'));
  fc.assert(
    fc.property(fc.array(pieces, { maxLength: 5 }), (all) => {
      expect(parseSshAddress(all.join(''))?.destination ?? 'refused').toMatch(/^[\w:][\w.@:-]*$/);
    }),
  );
});

test('each of the hosts is a desktop with the settings that they share', () => {
  const config = vnc('os: macos\nhosts:\n  - { url: "vnc://a", ssh: u@a }\n  - { url: "vnc://b:5901", ssh: u@b }');
  expect(eachHostOf(config)).toMatchObject([
    { os: 'macos', url: { host: 'a', port: 5900 }, ssh: { destination: 'u@a' } },
    { os: 'macos', url: { host: 'b', port: 5901 }, ssh: { destination: 'u@b' } },
  ]);
});

test.each([
  ['url: vnc://a\nssh: admin:hunter2@a', /^"ssh" needs the form user@host(?!.*hunter2)/, 3],
  ['url: vnc://a\nssh: -oProxyCommand=x', /needs the form/, 3],
  ['ssh: u@a', /needs "url"/, 1],
  ['hosts: []', /"hosts"/, 2],
  ['hosts:\n  - url: vnc://a\n  - url: vnc://:pw@A:5900', /a:5900 twice/, 3],
  ['hosts:\n  - { url: "vnc://a", ssh: u@a }\n  - url: vnc://b', /for all of them, or for none/, 3],
  ['ssh: u@a\nhosts:\n  - url: vnc://a', /Move these into the list/, 1],
])('%j is refused', (lines, message, line) => {
  expect(() => vnc(lines)).toThrow(
    expect.objectContaining({ message: expect.stringMatching(message), position: expect.objectContaining({ line }) }),
  );
});

test("a Linux guest's desktop is its only display, or the one on the VNC port", () => {
  const listing = (...processes) =>
    processes.flatMap((variables, pid) => variables.map((each) => `/proc/${pid}/environ:${each}\0`)).join('');
  const session = ['DISPLAY=:1.0', 'XAUTHORITY=/run/user/1000/a b'];
  const forwarded = ['DISPLAY=localhost:10.0'];
  expect(desktopVariables(listing(session, ['DISPLAY=:1'], forwarded, ['LANG=C']), 5900)).toEqual(session);
  expect(desktopVariables(listing(['DISPLAY=:0'], session), 5901)).toEqual(session);
  expect(desktopVariables(listing(['DISPLAY=:0'], session), 6000)).toBeUndefined();
  expect(desktopVariables('', 5900)).toBeUndefined();
});

test('only leases that have not ended count', () => {
  const lease = (end) => `{\n\tname=mac\n\tip_address=192.168.64.2\n\tlease=0x${end.toString(16)}\n}\n`;
  expect(countLeases([999, 1001, 5000].map(lease).join(''), 1_000_000)).toBe(2);
});

test('a desktop is cramped only where 2x has made it so', () => {
  const size = (width, height) => ({ width, height });
  expect(crampedDesktop(size(1280, 800), size(640, 400))).toContain('display: 2560x1600');
  expect(crampedDesktop(size(2560, 1600), size(1280, 800))).toBeUndefined();
  expect(crampedDesktop(size(800, 600), size(800, 600))).toBeUndefined();
});

test("a guest's address is that of the newest lease for its MAC address", () => {
  const lease = (address, hardware) => `{\n\tname=vm\n\tip_address=${address}\n\thw_address=1,${hardware}\n}\n`;
  const leases =
    lease('192.168.64.9', 'a:b0:0:1:2:30') +
    lease('192.168.64.7', 'a:b0:0:1:2:3') +
    lease('192.168.64.2', 'a:b0:0:1:2:3');
  expect([addressIn(leases, '0A:B0:00:01:02:03'), addressIn(leases, '0a:0b:00:01:02:03')]).toEqual([
    '192.168.64.7',
    undefined,
  ]);
});

test('only an address on loopback has a port to forward', () => {
  const own = [
    'http://localhost:3000/a',
    'HTTP://LOCALHOST',
    'https://shop.localhost',
    'http://127.0.0.1:81',
    'http://[::1]:82',
  ];
  const others = [
    'http://localhost.example:3000',
    'http://localhost:1@shop.example',
    'file:///localhost',
    '/back',
    'ftp://localhost',
  ];
  expect([...own, ...others].map(loopbackPortOf)).toEqual([3000, 80, 443, 81, 82, ...others.map(() => undefined)]);
});

test('"passwordEnv" serves each of the hosts that has no password of its own', () => {
  const hosts = "hosts: [{ url: 'vnc://a' }, { url: 'vnc://b', passwordEnv: OTHER }, { url: 'vnc://:own@c' }]";
  expect(eachHostOf(vnc(`passwordEnv: SHARED\n${hosts}`)).map((each) => each.passwordEnv)).toEqual([
    'SHARED',
    'OTHER',
    undefined,
  ]);
  expect(() => vnc('url: vnc://:own@c\npasswordEnv: SHARED')).toThrow('take the password out');
});

test('no message about a desktop file shows its password', () => {
  const places = [
    'url: URL',
    'url:URL',
    'hosts: URL',
    'hosts:\n  - URL',
    'hosts: [{ url: URL }]',
    'ssh: URL',
    'os: URL',
    'URL',
    'URL: x',
    'url: URL:x',
  ];
  const marks = fc.constantFrom('', ',', ' #', ': ', '}', '"', '@', ', !', ', *', ' ');
  fc.assert(
    fc.property(fc.constantFrom(...places), marks, (place, mark) => {
      try {
        vnc(place.replace('URL', `vnc://:Canary${mark}Lantern@box`));
      } catch (error) {
        expect(error.describe()).toMatch(/^vm\/box.yaml:\d+:\d+/);
        expect(error.describe()).not.toMatch(/Canary|Lantern/);
      }
    }),
    { numRuns: 400 },
  );
});
