const BATCH = 4096;

/** Builds a text from pieces. They are joined in batches, since millions of short strings outweigh their content. */
export class TextBuilder {
  #done = '';
  #pieces: string[] = [];

  add(piece: string): void {
    if (this.#pieces.push(piece) >= BATCH) this.#join();
  }

  /** Returns what was added since the last call. */
  take(): string {
    this.#join();
    const text = this.#done;
    this.#done = '';
    return text;
  }

  #join(): void {
    this.#done += this.#pieces.join('');
    this.#pieces = [];
  }
}
