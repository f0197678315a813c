/** What the tests of a `data` check say of one reading. */
export type DataAnswer =
  | { kind: 'holds'; isFailure?: never; isLate?: never }
  | {
      kind: 'fails' | 'unknown';
      reason?: string;
      /** A program ended with an error. */
      isFailure?: true;
      /** The source took all of the step's time. */
      isLate?: true;
    };

/** What a check said before the action that it is about. */
export interface EarlierAnswer {
  answer: DataAnswer;
  askAgain(): Promise<DataAnswer>;
}
