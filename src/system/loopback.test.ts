import { expect, test } from 'vitest';
import { proxiesLoopback, withLoopbackDirect } from './loopback.ts';

const PROXY = 'http://proxy.example:8080';

test.for([
  { HTTP_PROXY: PROXY },
  { all_proxy: PROXY, NO_PROXY: 'localhost' },
  { https_proxy: PROXY, NO_PROXY: '127.0.0.1', no_proxy: '' },
  { HTTP_PROXY: PROXY, no_proxy: '*' },
])('with %o, loopback may go to the proxy until it is left out', (env) => {
  expect([proxiesLoopback(env), proxiesLoopback(withLoopbackDirect(env))]).toEqual([true, false]);
});

test('the hosts that were left out of the proxy stay so, in both spellings', () => {
  const hosts = 'a.example,b.example,127.0.0.1,localhost';
  const env = withLoopbackDirect({ HTTP_PROXY: PROXY, no_proxy: 'a.example, b.example' });
  expect(env).toEqual({ HTTP_PROXY: PROXY, NO_PROXY: hosts, no_proxy: hosts });
});
