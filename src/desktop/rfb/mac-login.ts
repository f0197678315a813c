import { createCipheriv, createHash, randomBytes } from 'node:crypto';
import { DeskhandError } from '../../core/errors.ts';
import { protocolError, type ByteStream } from './byte-stream.ts';

const KEY_BYTES = { min: 16, max: 1024 }; // A shorter key protects nothing, and a longer one takes seconds to use.
const FIELD_BYTES = 64;

/** Security type 30 of macOS Screen Sharing: an account, encrypted under a Diffie-Hellman secret. */
export async function logInToMac(stream: ByteStream, user: string, password: string): Promise<void> {
  const header = await stream.read(4);
  const generator = BigInt(header.readUInt16BE(0));
  const length = header.readUInt16BE(2);
  if (length < KEY_BYTES.min || length > KEY_BYTES.max) throw protocolError(`a key of ${length} bytes`);
  const prime = toNumber(await stream.read(length));
  const theirs = toNumber(await stream.read(length));
  if (prime < 3n) throw protocolError('a key that is no prime');
  // Node's own Diffie-Hellman tests the prime first, which takes seconds, and refuses the short ones of older Macs.
  const own = toNumber(randomBytes(64));
  const raised = (base: bigint): Buffer =>
    Buffer.from(
      power(base, own, prime)
        .toString(16)
        .padStart(2 * length, '0'),
      'hex',
    );
  const cipher = createCipheriv('aes-128-ecb', createHash('md5').update(raised(theirs)).digest(), null).setAutoPadding(
    false,
  );
  await stream.write(Buffer.concat([cipher.update(Buffer.concat([user, password].map(asField))), raised(generator)]));
}

function asField(text: string): Buffer {
  if (Buffer.byteLength(text) >= FIELD_BYTES)
    throw new DeskhandError(
      'VNC_AUTH_FAILED',
      `Screen Sharing takes a user and a password of at most ${FIELD_BYTES - 1} bytes each.`,
    );
  const field = randomBytes(FIELD_BYTES);
  field.write(`${text}\0`);
  return field;
}

const toNumber = (bytes: Buffer): bigint => BigInt(`0x${bytes.toString('hex')}`);

function power(base: bigint, exponent: bigint, modulus: bigint): bigint {
  return [...exponent.toString(2)].reduce((result, bit) => (result * result * (bit === '1' ? base : 1n)) % modulus, 1n);
}
