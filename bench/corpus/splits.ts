// Which apps of the corpus serve for what. An app that is in neither list may be trained on.

/** Choices of method and thresholds are made on these. They are not trained on. */
export const TUNING = ['pluma', 'kid3', 'tiled', 'poedit', 'sqlite-web', 'mailpit', 'verdaccio'];

/** Kept aside until the end. They are measured only when named, and nothing may be tuned on them. */
export const FINAL = [
  'zim',
  'atril',
  'gnome-text-editor',
  'lyx',
  'pcmanfm-qt',
  'omegat',
  'wxmaxima',
  'tensorboard',
  'pgadmin',
];
