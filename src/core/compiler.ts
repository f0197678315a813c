import { setFlagsFromString } from 'node:v8';

const FLAGS = [
  // With a hundredth of this, V8 spends seconds and over 100 MB on the huge functions that only set ONNX Runtime up.
  '--wasm-tiering-budget=200000000',
  // The loops over pixels need only their small helpers inlined, and compile in two thirds of the time.
  '--max-inlined-bytecode-size-cumulative=200',
];

/** V8's compiler competes with the app under test for the processor. This holds for a whole process, so the library leaves it out. */
export function compileLess(): void {
  for (const flag of FLAGS) setFlagsFromString(flag);
}
