/** The files of a reader's folder. */
export const FILES = {
  recogniser: 'rec/inference.onnx',
  characters: 'rec/inference.yml',
};
export const LINE_HEIGHT_PX = 48; // The recogniser takes no other.
