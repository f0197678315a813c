import type * as Onnx from 'onnxruntime-web';

export type Runtime = 'native' | 'WebAssembly';

/** Asked in the main process, since the networks' own processes get no environment. */
export const wantedRuntime = (): Runtime => (process.env.DESKHAND_WEBASSEMBLY ? 'WebAssembly' : 'native');

/** The native build is several times as quick, but npm leaves it out where its install script fails. */
export async function loadOnnx(wanted: Runtime): Promise<{ onnx: typeof Onnx; runtime: Runtime }> {
  const nativeName: string = 'onnxruntime-node';
  const native = wanted === 'native' && ((await import(nativeName).catch(() => undefined)) as typeof Onnx | undefined);
  return native
    ? { onnx: native, runtime: 'native' }
    : { onnx: await import('onnxruntime-web'), runtime: 'WebAssembly' };
}
