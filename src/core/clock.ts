/** The time as the screen and the agent know it. Tests replace these functions, and so never really wait. */
export const clock = {
  /** In milliseconds. It never goes back. */
  now: (): number => performance.now(),

  /** For a deadline, which nobody waits for. Returns how to cancel it. */
  after(ms: number, fire: () => void): () => void {
    const timer = setTimeout(fire, Math.ceil(ms));
    return () => clearTimeout(timer);
  },

  /** Waits for `ms`, or until `early` settles. */
  sleep(ms: number, early: Promise<unknown>): Promise<unknown> {
    let cancel = (): void => undefined;
    return Promise.race([early, new Promise<void>((resolve) => (cancel = clock.after(ms, resolve)))]).finally(cancel);
  },
};
