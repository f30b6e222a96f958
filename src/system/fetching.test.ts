import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { proxyFor } from './fetching.ts';

beforeEach(() => {
  for (const name of Object.keys(process.env)) if (/_proxy$/i.test(name)) vi.stubEnv(name, undefined);
});
afterEach(() => void vi.unstubAllEnvs());

test('each scheme has its own proxy, and a variable in lower case goes first', () => {
  expect(proxyFor('https://a.test')).toBeUndefined();
  vi.stubEnv('ALL_PROXY', 'socks5://all.test').stubEnv('HTTPS_PROXY', 'upper.test:1');
  expect([proxyFor('http://a.test'), proxyFor('https://a.test')]).toEqual([undefined, 'http://upper.test:1']);
  vi.stubEnv('ALL_PROXY', 'https://all.test').stubEnv('https_proxy', 'http://lower.test');
  expect([proxyFor('http://a.test'), proxyFor('https://a.test')]).toEqual(['https://all.test', 'http://lower.test']);
});

test('loopback and what NO_PROXY names are reached directly', () => {
  vi.stubEnv('ALL_PROXY', 'http://proxy.test');
  vi.stubEnv('NO_PROXY', 'Corp.test, .dot.test,*.star.test,,port.test:80,192.0.2.0/25,[2001:db8::1]:8,192.0.2.200/x');
  const isDirect = (host) => proxyFor(`http://${host}`) === undefined;
  const loopback = ['localhost:8', 'a.localhost', '127.0.0.1', '127.8.9.1:8', '[::1]:8', '[::ffff:127.0.0.1]'];
  const named = ['corp.test', 'a.corp.test', 'a.dot.test', 'a.star.test', 'port.test', '192.0.2.9', '[2001:db8::1]:8'];
  expect([...loopback, ...named].filter((host) => !isDirect(host))).toEqual([]);
  const others = ['acorp.test', 'localhost.test', 'port.test:8', '192.0.2.129', '[2001:db8::1]', '127.0.0.1.test'];
  expect(others.filter(isDirect)).toEqual([]);
  vi.stubEnv('NO_PROXY', '*');
  expect(others.every(isDirect)).toBe(true);
});
