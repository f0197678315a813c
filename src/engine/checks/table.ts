import type { Check, CheckKind, CheckOf } from '../../language/checks.ts';
import { assert } from './assert.ts';
import type { CheckType } from './checker.ts';
import { ofControl } from './control.ts';
import { DataChecker } from './data.ts';
import { ExpectChecker } from './expect.ts';
import { file } from './file.ts';
import { never } from './never.ts';
import { notSee } from './not-see.ts';
import { order } from './order.ts';
import { pixels } from './pixels.ts';
import { appears, see, still } from './see.ts';

/** How each check of language/checks.ts is made. */
const CHECK_TYPES: { [Kind in CheckKind]: CheckType<CheckOf<Kind>> } = {
  see,
  appears,
  still,
  notSee,
  never,
  pixels,
  file,
  data: { create: (context, check, setting) => new DataChecker(context, check, setting) },
  assert,
  checked: ofControl,
  unchecked: ofControl,
  enabled: ofControl,
  disabled: ofControl,
  selected: ofControl,
  value: ofControl,
  order,
  expect: { create: (context, check, setting) => new ExpectChecker(context, check, setting) },
};

export const checkerFor = ({ kind }: Check): CheckType<Check> => CHECK_TYPES[kind] as CheckType<Check>;
