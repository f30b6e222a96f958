import { useEffect, useState } from 'react';
import type { Method, Params, Result } from '../../../protocol/calls.ts';
import { report } from '../../attempt.ts';
import { call, useConnection } from '../../connection.ts';

/** The result of a call that is made on mounting, and again on each connection. Undefined until it has come. */
export function useCall<M extends Method>(method: M, params: Params<M>): Result<M> | undefined {
  const [result, setResult] = useState<Result<M>>();
  const [fixed] = useState(params);
  const connected = useConnection(({ status }) => status === 'open');
  useEffect(() => {
    if (connected) call(method, fixed).then(setResult, report);
  }, [method, fixed, connected]);
  return result;
}
