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

  emit(value: T): void {
    for (const listener of [...this.#listeners]) listener(value);
  }
}
