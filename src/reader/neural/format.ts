/** The files of a reader's folder. */
export const FILES = {
  detector: 'det/inference.onnx',
  recogniser: 'rec/inference.onnx',
  characters: 'rec/inference.yml',
};
export const LINE_HEIGHT_PX = 48; // The recogniser takes no other.
export const DETECTOR_GRID_PX = 32; // Each side of the detector's input is a multiple of this.
