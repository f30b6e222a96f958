// Node pays no heed to the variables by which other programs find their proxy.

import type { Agent } from 'node:http';
import { BlockList, isIP } from 'node:net';

const LOOPBACK = 'localhost,127.0.0.0/8,0.0.0.0,::1';

const variable = (name: string): string => process.env[name] || process.env[name.toUpperCase()] || '';
const familyOf = (address: string) => (isIP(address) === 6 ? 'ipv6' : 'ipv4');
const unbracketed = (host: string): string => host.replace(/^\[(.*)\]$/, '$1');

/** An entry of `NO_PROXY` is `*`, a domain with all below it, an address or a range of them, and may have a port. */
function covers(entry: string, url: URL): boolean {
  const [, place = entry, port] = /^(\[.*\]|[^:]*):(\d+)$/.exec(entry) ?? [];
  if (port && port !== (url.port || (url.protocol === 'https:' ? '443' : '80'))) return false;
  const host = unbracketed(url.hostname).replace(/\.$/, '');
  const [name = '', bits] = unbracketed(place).split('/');
  if (!isIP(name)) return name === '*' || `.${host}`.endsWith(name.replace(/^\*?\.?/, '.'));
  const [range, length] = [new BlockList(), isIP(name) === 6 ? 128 : 32];
  range.addSubnet(name, /^\d+$/.test(bits ?? '') ? Math.min(Number(bits), length) : length, familyOf(name));
  return range.check(host, familyOf(host));
}

/** Only one that speaks HTTP counts. */
function proxyOf(scheme: string): string | undefined {
  const named = variable(`${scheme}_proxy`) || variable('all_proxy');
  const proxy = named.includes('://') ? named : `http://${named}`;
  return /^https?:\/\/./i.test(proxy) ? proxy : undefined;
}

export function proxyFor(address: string | URL): string | undefined {
  const url = new URL(address);
  const direct = `${LOOPBACK},${variable('no_proxy')}`.toLowerCase().match(/[^\s,]+/g) ?? [];
  return direct.some((entry) => covers(entry, url)) ? undefined : proxyOf(url.protocol.slice(0, -1));
}

/** For every `fetch` of this thread from now on, also a library's. With no proxy, nothing is loaded. */
export async function fetchThroughProxies(): Promise<void> {
  if (!proxyOf('http') && !proxyOf('https')) return;
  const { Agent, Pool, ProxyAgent, setGlobalDispatcher } = await import('undici');
  const factory = (origin: string | URL, options: object) => {
    const uri = proxyFor(origin);
    // Many proxies open tunnels only to the port for HTTPS.
    return uri ? new ProxyAgent({ uri, proxyTunnel: false }) : new Pool(origin, options);
  };
  setGlobalDispatcher(new Agent({ factory }));
}

/** For a WebSocket to the server at this address. With no proxy it is `false`, which connects directly. */
export async function agentFor(address: string): Promise<Agent | false> {
  const proxy = proxyFor(address);
  return proxy ? new (await import('https-proxy-agent')).HttpsProxyAgent(proxy) : false;
}
