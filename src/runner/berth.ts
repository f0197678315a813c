import type { Station } from '../agent/context.ts';
import { Curtain } from '../agent/curtain.ts';
import { Pins } from '../agent/pins.ts';
import { asDeskhandError, DeskhandError, messageOf } from '../core/errors.ts';
import { Progress } from '../core/progress.ts';
import { Reader } from '../vision/text/reader.ts';
import { openDesktop } from '../vm/start.ts';
import type { Ground } from './ground.ts';

const STARTS_IN_A_ROW = 3;

/** Holds one desktop at a time, and starts the next when it is asked for. */
export class Berth {
  /** Whether the suite's beforeAll has run on the desktop. */
  prepared = false;
  startFailure: DeskhandError | undefined;
  private station: Station | undefined;
  /** A desktop that has never started will not start for the next test either. One that has gets more tries. */
  private startsLeft = 1;

  constructor(
    private readonly plan: Ground,
    private readonly reader: Reader,
    private readonly notify: (text: string) => void,
    private readonly warnings: string[],
    private readonly patience: 'limited' | 'endless' = 'limited',
  ) {}

  get hasGivenUp(): boolean {
    return !!this.startFailure && this.startsLeft <= 0 && this.patience === 'limited';
  }

  get isAlive(): boolean {
    return !!this.station?.desktop.screen.alive;
  }

  async ready(progress: Progress): Promise<Station | DeskhandError> {
    const { plan } = this;
    if (this.isAlive) return this.station!;
    if (this.hasGivenUp) return this.startFailure!;
    this.startFailure = undefined;
    await this.close();
    const starting = plan.desktop.provider === 'vnc' ? 'Connecting' : 'Starting a desktop';
    this.notify(plan.isKept ? 'Using the desktop that "vm start" keeps, as it was left' : starting);
    try {
      const desktop = await openDesktop(plan.desktop, plan.env, 'drive', progress);
      this.startsLeft = STARTS_IN_A_ROW;
      const curtain = new Curtain(this.reader, plan.secrets);
      return (this.station = { desktop, prepared: new Map(), pins: new Pins(), curtain });
    } catch (error) {
      this.startsLeft--;
      return (this.startFailure = asDeskhandError(error));
    }
  }

  /** The next test gets a new desktop, or where there can be none, the hooks again. */
  async leave(mayBeFrozen: boolean): Promise<void> {
    this.prepared = false;
    // Connecting again would not make a borrowed desktop any cleaner, and can crash Apple's server.
    if (!this.station?.desktop.borrowed || mayBeFrozen) await this.close();
  }

  async close(): Promise<void> {
    const desktop = this.station?.desktop;
    [this.station, this.prepared] = [undefined, false];
    await desktop?.close().catch((error: unknown) => this.warnings.push(messageOf(error)));
  }
}
