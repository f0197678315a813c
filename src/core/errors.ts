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
  CANNOT_TYPE: 'failed',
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
  MODEL_UNAVAILABLE: 'infrastructure',
  INTERRUPTED: 'infrastructure',
  INTERNAL: 'infrastructure',
} as const satisfies Record<string, Fault>;

export type ErrorCode = keyof typeof FAULTS;

export interface SourcePosition {
  file: string;
  line: number;
  column: number;
}

export class DeskhandError extends Error {
  readonly fault: Fault;

  constructor(
    readonly code: ErrorCode,
    message: string,
    readonly position?: SourcePosition,
  ) {
    super(message);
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

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

export function asDeskhandError(error: unknown): DeskhandError {
  if (error instanceof DeskhandError) return error;
  return new DeskhandError('INTERNAL', error instanceof Error ? (error.stack ?? error.message) : String(error));
}
