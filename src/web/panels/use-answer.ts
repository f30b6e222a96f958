import { useEffect, useReducer, useRef, useState } from 'react';
import { messageOf } from '../../core/errors.ts';
import type { Method, Params, Result } from '../../protocol/calls.ts';
import { call, useConnection } from '../connection.ts';

/** After an answer, the same question waits this many times as long as it took. A busy folder can't hog the server. */
const REST = 4;
const LONGEST_REST_MS = 3000;

interface Fetched<M extends Method> {
  /** The last that came, and what it answers. A null from the server leaves it as it was. */
  readonly value?: NonNullable<Result<M>>;
  readonly asked?: Params<M>;
  readonly failure?: string;
  /** The parameters have changed since. */
  readonly waiting: boolean;
  askAgain(): void;
}

/** Asks again whenever `params` or `version` change, with one question under way at a time. Null asks nothing. */
export function useAnswer<M extends Method>(method: M, params: Params<M> | null, version?: unknown): Fetched<M> {
  const [asks, askAgain] = useReducer((count) => count + 1, 0);
  const question = useConnection(({ status }) => status === 'open') && params ? JSON.stringify(params) : null;
  const [answer, setAnswer] = useState<Omit<Fetched<M>, 'waiting' | 'askAgain'> & { readonly question?: string }>({});
  const last = useRef({ question: '', restUntil: 0, done: Promise.resolve() });

  // biome-ignore lint/correctness/useExhaustiveDependencies: a new version is a reason to ask again
  useEffect(() => {
    if (question === null) return;
    let wanted = true;
    let timer: ReturnType<typeof setTimeout> | undefined;
    const queue = (): void => {
      last.current.done = last.current.done.then(ask);
    };
    const ask = async (): Promise<void> => {
      if (!wanted) return;
      const rest = question === last.current.question ? last.current.restUntil - performance.now() : 0;
      if (rest > 0) {
        timer = setTimeout(queue, rest);
        return;
      }
      const asked = JSON.parse(question);
      const start = performance.now();
      await call(method, asked).then(
        (value) => value != null && setAnswer({ value, asked, question }),
        (error) => setAnswer({ failure: messageOf(error), asked, question }),
      );
      const end = performance.now();
      Object.assign(last.current, { question, restUntil: end + Math.min(REST * (end - start), LONGEST_REST_MS) });
    };
    queue();
    return () => {
      wanted = false;
      clearTimeout(timer);
    };
  }, [method, question, version, asks]);

  return { ...answer, askAgain, waiting: question !== null && question !== answer.question };
}
