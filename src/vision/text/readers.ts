import { BuiltInReader } from './built-in.ts';
import type { Reader } from './reader.ts';

export const createReader = (): Reader => new BuiltInReader();
