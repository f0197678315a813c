import { dirname } from 'node:path';

/** Whose fault an error is. It decides the test's status and the exit code. */
export type Fault = 'config' | 'failed' | 'blocked' | 'uncertain' | 'infrastructure';

const FAULTS = {
  BAD_FILE: 'config',
  BAD_OPTION: 'config',
  NO_TESTS: 'config',
  MODEL_FORBIDDEN: 'config',
  MODEL_MISSING: 'config',
  MODEL_UNSUITABLE: 'config',
  GUEST_COMMANDS_MISSING: 'config',
  LOCK_BROKEN: 'config',
  TARGET_NOT_FOUND: 'failed',
  TARGET_AMBIGUOUS: 'failed',
  CHECK_FAILED: 'failed',
  NO_PROOF: 'failed',
  VALUE_UNREADABLE: 'failed',
  COMMAND_FAILED: 'failed',
  APP_CRASHED: 'failed',
  CANNOT_TYPE: 'failed',
  CANNOT_SCROLL: 'failed',
  TIMEOUT: 'failed',
  MODEL_REPLY_UNUSABLE: 'failed',
  NAVIGATOR_GAVE_UP: 'failed',
  NO_PROGRESS: 'failed',
  REFUSED: 'blocked',
  BUDGET_SPENT: 'blocked',
  INPUT_UNCERTAIN: 'uncertain',
  VNC_UNREACHABLE: 'infrastructure',
  VNC_AUTH_FAILED: 'infrastructure',
  VNC_CLOSED: 'infrastructure',
  VNC_PROTOCOL: 'infrastructure',
  VNC_TIMEOUT: 'infrastructure',
  DESKTOP_UNAVAILABLE: 'infrastructure',
  CONNECTION_DROPPED: 'infrastructure',
  MODEL_UNAVAILABLE: 'infrastructure',
  DISK_UNUSABLE: 'infrastructure',
  INTERRUPTED: 'infrastructure',
  INTERNAL: 'infrastructure',
} as const satisfies Record<string, Fault>;

export type ErrorCode = keyof typeof FAULTS;

export interface SourcePosition {
  file: string;
  line: number;
  column: number;
}

/** For a message that quotes what a user gave, which may be an address in the wrong place. */
export const withoutVncPassword = (text: string): string =>
  text.replace(/(vnc:\/+[^:@\s]*:)(?!password@host:port).*@/gi, '$1***@');

export class DeskhandError extends Error {
  readonly fault: Fault;

  constructor(
    readonly code: ErrorCode,
    message: string,
    readonly position?: SourcePosition,
  ) {
    super(withoutVncPassword(message));
    this.name = 'DeskhandError';
    this.fault = FAULTS[code];
  }

  describe(): string {
    return this.position ? `${formatPosition(this.position)}  ${this.message}` : this.message;
  }
}

export function formatPosition({ file, line, column }: SourcePosition): string {
  return `${file}:${line}:${column}`;
}

export function hasCode(error: unknown, ...codes: ErrorCode[]): error is DeskhandError {
  return error instanceof DeskhandError && codes.includes(error.code);
}

/** For `catch`: lets every other error through. */
export const ignoring =
  (...codes: ErrorCode[]) =>
  (error: unknown): undefined => {
    if (!hasCode(error, ...codes)) throw error;
  };

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

const FULL = 'the disk is full. Free some space';
const DENIED = 'permission is denied. Give this user access to it';
const DISK_PROBLEMS: Record<string, string> = {
  ENOSPC: FULL,
  EDQUOT: FULL,
  EACCES: DENIED,
  EPERM: DENIED,
  EFBIG: 'a file is over the size that this user may write. Raise that limit',
  EROFS: 'it is read-only. Make it writable',
};

/** `file` is for an error of the disk that does not name one itself. */
export function asDeskhandError(error: unknown, file?: string): DeskhandError {
  if (error instanceof DeskhandError) return error;
  const { code = '', path = file } = (error ?? {}) as NodeJS.ErrnoException;
  const remedy = 'For results, --out gives another folder. With --frozen, no playbook or baseline is written.';
  if (path && DISK_PROBLEMS[code])
    return new DeskhandError(
      'DISK_UNUSABLE',
      `Cannot use the folder ${dirname(path)}: ${DISK_PROBLEMS[code]}. ${remedy}`,
    );
  return new DeskhandError('INTERNAL', error instanceof Error ? (error.stack ?? error.message) : String(error));
}
