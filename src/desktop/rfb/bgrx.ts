// Nearly every server sends B, G, R and a spare byte. In JavaScript, converting a screenful takes as long as receiving
// it. WebAssembly's shuffle does four pixels at once, and its module is short enough to spell out.

interface Converter {
  /** Converts the first `length` bytes of `memory`, a multiple of 16. */
  convert(length: number): void;
  memory: { buffer: ArrayBuffer };
}

declare const WebAssembly: {
  Module: new (bytes: Uint8Array) => object;
  Instance: new (module: object) => { exports: Converter };
};

const sized = (bytes: number[]): number[] => [bytes.length, ...bytes];
const named = (name: string): number[] => sized([...Buffer.from(name)]);

const BODY = [
  [0], // no locals
  [0x03, 0x40], // loop
  [0x20, 0, 0x41, 16, 0x6b, 0x22, 0], // length -= 16, which is also where to store
  [0x20, 0, 0xfd, 0x00, 0, 0], // v128.load
  [0xfd, 0x0c, ...Buffer.alloc(16, 255)], // v128.const, for the alpha
  [0xfd, 0x0d, ...[0, 4, 8, 12].flatMap((at) => [at + 2, at + 1, at, 16])], // i8x16.shuffle
  [0xfd, 0x0b, 0, 0], // v128.store
  [0x20, 0, 0x0d, 0, 0x0b, 0x0b], // again while length > 0
].flat();

const MODULE = [
  [0, ...Buffer.from('asm'), 1, 0, 0, 0],
  [1, ...sized([1, 0x60, 1, 0x7f, 0])], // the type (i32) => void
  [3, ...sized([1, 0])], // one function of it
  [5, ...sized([1, 0, 4])], // 256 KB of memory
  [7, ...sized([2, ...named('convert'), 0, 0, ...named('memory'), 2, 0])],
  [10, ...sized([1, ...sized(BODY)])],
].flat();

const converter = new WebAssembly.Instance(new WebAssembly.Module(Uint8Array.from(MODULE))).exports;
const scratch = new Uint8Array(converter.memory.buffer);

/** To RGBA, in place. */
export function fromBgrx(bytes: Uint8Array): Uint8Array {
  for (let at = 0; at < bytes.length; at += scratch.length) {
    const part = bytes.subarray(at, at + scratch.length);
    scratch.set(part);
    converter.convert(16 * Math.ceil(part.length / 16));
    part.set(scratch.subarray(0, part.length));
  }
  return bytes;
}
