import { createCipheriv } from 'node:crypto';
import { DeskhandError } from '../../core/errors.ts';
import type { Size } from '../../core/geometry.ts';
import { MAX_SIDE_PX } from '../../image/frame.ts';
import { protocolError, type ByteStream } from './byte-stream.ts';
import { logInToMac } from './mac-login.ts';
import { parsePixelFormat, type PixelFormat } from './pixel-format.ts';

export interface ServerInfo {
  name: string;
  size: Size;
  format: PixelFormat | undefined;
  /** macOS Screen Sharing, which greets with a version of its own. */
  isScreenSharing: boolean;
}

export interface Credentials {
  user?: string;
  password?: string;
}

const SECURITY = { invalid: 0, none: 1, password: 2, apple: 30 };
const SCREEN_SHARING = 889;
const MAX_TEXT_BYTES = 65_536; // For a desktop's name, or the reason for a refusal.

export async function handshake(stream: ByteStream, credentials: Credentials): Promise<ServerInfo> {
  const { minor, offered } = await agreeVersion(stream);
  const security = await agreeSecurity(stream, minor, credentials);
  const { user, password } = credentials;
  if (security === SECURITY.apple) {
    if (!user || !password)
      throw new DeskhandError(
        'VNC_AUTH_FAILED',
        'Screen Sharing wants a macOS account. Give it as vnc://USER:PASSWORD@host:port, or the password with "passwordEnv".',
      );
    await logInToMac(stream, user, password);
  } else if (security === SECURITY.password) {
    if (password === undefined)
      throw new DeskhandError(
        'VNC_AUTH_FAILED',
        'The VNC server wants a password. Give it as vnc://:PASSWORD@host:port, or with "passwordEnv".',
      );
    await stream.write(answerChallenge(await stream.read(16), password));
  }
  if ((security !== SECURITY.none || minor === 8) && (await stream.u32()) !== 0) {
    // Screen Sharing may send no reason, and keep the connection open.
    const reason =
      minor === 8 && offered !== SCREEN_SHARING ? ` (${await readText(stream).catch(() => 'no reason given')})` : '';
    throw new DeskhandError(
      'VNC_AUTH_FAILED',
      `The VNC server refused the password${reason}. Check the one in the URL.`,
    );
  }
  const shared = 1;
  await stream.write(Buffer.of(shared));
  const init = await stream.read(20);
  const size = checkedSize({ width: init.readUInt16BE(0), height: init.readUInt16BE(2) });
  return {
    size,
    format: parsePixelFormat(init.subarray(4)),
    name: await readText(stream),
    isScreenSharing: offered === SCREEN_SHARING,
  };
}

export function checkedSize(size: Size): Size {
  if (Math.min(size.width, size.height) >= 1 && Math.max(size.width, size.height) <= MAX_SIDE_PX) return size;
  throw protocolError(`a screen size of ${size.width}x${size.height}; each side must be 1 to ${MAX_SIDE_PX}`);
}

async function agreeVersion(stream: ByteStream): Promise<{ minor: number; offered: number }> {
  const greeting = (await stream.read(12)).toString('latin1');
  const [, major, offered] = (/^RFB (\d{3})\.(\d{3})\n$/.exec(greeting) ?? []).map(Number);
  if (!major || offered === undefined)
    throw protocolError(`${JSON.stringify(greeting)}, which is no VNC greeting. Check the port`);
  const minor = major > 3 || offered >= 8 ? 8 : offered === 7 ? 7 : 3;
  await stream.write(Buffer.from(`RFB 003.00${minor}\n`));
  return { minor, offered };
}

async function agreeSecurity(stream: ByteStream, minor: number, { user, password }: Credentials): Promise<number> {
  const offered = minor === 3 ? [await stream.u32()] : [...(await stream.read(await stream.u8()))];
  if (offered.length === 0 || offered[0] === SECURITY.invalid)
    throw new DeskhandError('VNC_AUTH_FAILED', `The VNC server refused the connection: ${await readText(stream)}.`);
  const usual = password === undefined ? [SECURITY.none, SECURITY.password] : [SECURITY.password, SECURITY.none];
  const preferred = user ? [SECURITY.apple, ...usual] : [...usual, SECURITY.apple];
  const chosen = preferred.find((type) => offered.includes(type));
  if (chosen === undefined)
    throw new DeskhandError(
      'VNC_AUTH_FAILED',
      `The VNC server offers only security types ${offered.join(', ')}. Set it to use a VNC password, or none.`,
    );
  if (minor !== 3) await stream.write(Buffer.of(chosen));
  return chosen;
}

async function readText(stream: ByteStream): Promise<string> {
  return (await stream.counted('a text', MAX_TEXT_BYTES))
    .toString()
    .replace(/\p{Cc}/gu, ' ')
    .trim();
}

export function answerChallenge(challenge: Buffer, password: string): Buffer {
  const key = Buffer.alloc(8);
  Buffer.from(password).copy(key);
  const mirrored = key.map((byte) => parseInt([...byte.toString(2).padStart(8, '0')].reverse().join(''), 2));
  // OpenSSL 3 has dropped single DES. Triple DES with one key three times is the same cipher.
  const cipher = createCipheriv('des-ede3', Buffer.concat([mirrored, mirrored, mirrored]), null);
  return cipher.setAutoPadding(false).update(challenge);
}
