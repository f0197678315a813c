import { setFlagsFromString } from 'node:v8';

const FLAGS = [
  // With a hundredth of this, V8 spends seconds on the functions that only set ONNX Runtime up.
  '--wasm-tiering-budget=200000000',
  // The loops over pixels need only their small helpers inlined, and compile in two thirds of the time.
  '--max-inlined-bytecode-size-cumulative=200',
  // Left to itself, V8 collects the main thread's heap after nearly every frame, and lets the detector's grow fourfold.
  '--heap-growing-percent=100',
];

/** V8's compiler and collector compete with the app under test for the processor. The flags hold for a whole process, so the library leaves them out. */
export function tuneV8(): void {
  for (const flag of FLAGS) setFlagsFromString(flag);
}
