import { DeskhandError } from '../../core/errors.ts';
import { Turns } from '../../core/turns.ts';
import { suggestionsIn, type Suggestion } from './suggestions.ts';
import { undoable } from './undoable.ts';

export interface Proposal {
  suggestion: Suggestion;
  decided?: { choice: 'accept' | 'reject'; undo(): Promise<void> };
}

/** What the runs under some folders propose. One that is decided keeps its place in the list, so that it can be undone. */
export class Review {
  private readonly proposals = new Map<string, Proposal>();

  /** A list that was read in the middle of a decision would lack its proposal, or bring it back. */
  private readonly turns = new Turns();

  constructor(private readonly folders: readonly string[]) {}

  list(): Promise<Proposal[]> {
    return this.turns.take(() => this.read());
  }

  /** Returns the proposal's title, as `undo` does. */
  decide(id: string, choice: 'accept' | 'reject'): Promise<string> {
    return this.turns.take(async () => {
      const { suggestion, decided } = (await this.read()).find((each) => each.suggestion.id === id) ?? {};
      if (!suggestion || decided) throw new DeskhandError('BAD_OPTION', 'That has been decided already.');
      const undo = await undoable(suggestion.touches, () => suggestion[choice]());
      this.proposals.set(id, { suggestion, decided: { choice, undo } });
      return suggestion.title;
    });
  }

  undo(id: string): Promise<string> {
    return this.turns.take(async () => {
      const { suggestion, decided } = this.proposals.get(id) ?? {};
      if (!suggestion || !decided) throw new DeskhandError('BAD_OPTION', 'There is no such decision to undo.');
      await decided.undo();
      this.proposals.set(id, { suggestion });
      return suggestion.title;
    });
  }

  private async read(): Promise<Proposal[]> {
    const open = (await Promise.all(this.folders.map(suggestionsIn))).flat();
    for (const [id, { decided }] of this.proposals)
      if (!decided && !open.some((each) => each.id === id)) this.proposals.delete(id);
    for (const suggestion of open) this.proposals.set(suggestion.id, { suggestion });
    return [...this.proposals.values()];
  }
}
