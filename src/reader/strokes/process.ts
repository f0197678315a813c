import { offer } from '../../core/subprocess.ts';
import { findStrokeLines } from './lines.ts';

export const functions = offer({ findStrokeLines });
