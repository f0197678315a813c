import { createCipheriv } from 'node:crypto';
import { DeskhandError } from '../../core/errors.ts';
import type { Size } from '../../core/geometry.ts';
import { MAX_SIDE } from '../../vision/frame.ts';
import { protocolError, type ByteStream } from './byte-stream.ts';
import { parsePixelFormat, type PixelFormat } from './pixel-format.ts';

export interface ServerInfo {
  name: string;
  size: Size;
  format: PixelFormat | undefined;
}

const SECURITY = { invalid: 0, none: 1, password: 2 };
const MAX_TEXT = 65_536;

export async function handshake(stream: ByteStream, password: string | undefined): Promise<ServerInfo> {
  const minor = await agreeVersion(stream);
  const security = await agreeSecurity(stream, minor, password);
  if (security === SECURITY.password) {
    if (password === undefined)
      throw new DeskhandError(
        'VNC_AUTH_FAILED',
        'The VNC server wants a password. Give it as vnc://:PASSWORD@host:port.',
      );
    await stream.write(answerChallenge(await stream.read(16), password));
  }
  if ((security === SECURITY.password || minor === 8) && (await stream.u32()) !== 0) {
    const reason = minor === 8 ? ` (${await readText(stream).catch(() => 'no reason given')})` : '';
    throw new DeskhandError(
      'VNC_AUTH_FAILED',
      `The VNC server refused the password${reason}. Check the one in the URL.`,
    );
  }
  const shared = 1;
  await stream.write(Buffer.of(shared));
  const init = await stream.read(20);
  const size = checkedSize({ width: init.readUInt16BE(0), height: init.readUInt16BE(2) });
  return { size, format: parsePixelFormat(init.subarray(4)), name: await readText(stream) };
}

export function checkedSize(size: Size): Size {
  if (Math.min(size.width, size.height) >= 1 && Math.max(size.width, size.height) <= MAX_SIDE) return size;
  throw protocolError(`a screen size of ${size.width}x${size.height}; each side must be 1 to ${MAX_SIDE}`);
}

async function agreeVersion(stream: ByteStream): Promise<3 | 7 | 8> {
  const greeting = (await stream.read(12)).toString('latin1');
  const [, major, offered] = (/^RFB (\d{3})\.(\d{3})\n$/.exec(greeting) ?? []).map(Number);
  if (!major || offered === undefined)
    throw protocolError(`${JSON.stringify(greeting)}, which is no VNC greeting. Check the port`);
  const minor = major > 3 || offered >= 8 ? 8 : offered === 7 ? 7 : 3;
  await stream.write(Buffer.from(`RFB 003.00${minor}\n`));
  return minor;
}

async function agreeSecurity(stream: ByteStream, minor: number, password: string | undefined): Promise<number> {
  const offered = minor === 3 ? [await stream.u32()] : [...(await stream.read(await stream.u8()))];
  if (offered.length === 0 || offered[0] === SECURITY.invalid)
    throw new DeskhandError('VNC_AUTH_FAILED', `The VNC server refused the connection: ${await readText(stream)}.`);
  const preferred = password === undefined ? [SECURITY.none, SECURITY.password] : [SECURITY.password, SECURITY.none];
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
  return (await stream.counted('a text', MAX_TEXT))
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
