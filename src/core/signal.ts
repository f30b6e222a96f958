export type Unsubscribe = () => void;

/** The side of a signal that listeners get. */
export interface Listenable<T> {
  on(listener: (value: T) => void): Unsubscribe;
}

export class Signal<T = void> implements Listenable<T> {
  readonly #listeners = new Set<(value: T) => void>();

  on(listener: (value: T) => void): Unsubscribe {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  }

  /** A listener that throws doesn't keep the others from hearing. The first error is thrown once they all have. */
  emit(value: T): void {
    let failure: { error: unknown } | undefined;
    for (const listener of [...this.#listeners]) {
      try {
        listener(value);
      } catch (error) {
        failure ??= { error };
      }
    }
    if (failure) throw failure.error;
  }
}
