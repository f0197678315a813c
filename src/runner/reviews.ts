import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { saveFile } from '../core/files.ts';
import { fingerprint } from '../core/names.ts';

const REVIEWED = 'reviewed'; // Under --out: an empty file for each picture that has been decided on.

export const reviewIdOf = (runId: string, picture: string): string => fingerprint([runId, resolve(picture)]);

export const reviewMarkOf = (out: string, id: string): string => join(out, REVIEWED, id);

export const noteReviewed = (out: string, id: string): Promise<void> => saveFile(reviewMarkOf(out, id), '');

/** Whether a person has accepted or rejected it in the studio. */
export const isReviewed = (out: string, id: string): boolean => existsSync(reviewMarkOf(out, id));
