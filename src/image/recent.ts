/** Remembers the results that were used most recently. */
export class Recent<T> {
  private readonly results = new Map<string, T>();

  constructor(private readonly limit: number) {}

  get(key: string, make: () => T): T {
    const result = this.results.get(key) ?? make();
    this.results.delete(key);
    this.results.set(key, result);
    if (this.results.size > this.limit) this.results.delete(this.results.keys().next().value!);
    return result;
  }
}
