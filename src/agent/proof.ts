import type { Frame } from '../vision/frame.ts';

/** Something that stands only if a check turns true. */
export class Claim {
  proven = false;
  checked = false;

  constructor(
    /** `strict`: before the next action. `patient`: among the next checks, however many actions come first. */
    readonly term: 'strict' | 'patient',
    /** The frame in which the check must not have held. By default, the one before the latest action. */
    readonly before?: Frame,
    readonly unproven: () => void = () => undefined,
  ) {}
}

/** The claims that are waiting for a check. */
export class Claims {
  private open: Claim[] = [];

  get waiting(): boolean {
    return this.open.length > 0;
  }

  add(claim: Claim): Claim {
    this.open.push(claim);
    return claim;
  }

  withdraw(claim: Claim): void {
    claim.proven = false;
    this.open = this.open.filter((each) => each !== claim);
  }

  /** Offers a check that passed. */
  async offer(turnedTrue: boolean, heldIn: (earlier: Frame) => Promise<boolean>): Promise<void> {
    for (const claim of this.open) {
      claim.checked = true;
      claim.proven = claim.before ? !(await heldIn(claim.before)) : turnedTrue;
    }
    this.open = this.open.filter((claim) => !claim.proven);
  }

  /** Gives up on those whose time has run out. That of an irreversible step throws. */
  close(when: 'next action' | 'end of test'): void {
    const lapsed = this.open.filter((claim) => claim.term === 'strict' || claim.checked || when === 'end of test');
    this.open = this.open.filter((claim) => !lapsed.includes(claim));
    for (const claim of lapsed) claim.unproven();
  }

  abandon(): void {
    this.open = [];
  }
}
