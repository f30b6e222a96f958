// Keeps what other programs send to Sayso, their tokens too, away from a proxy.

const PROXY = /^(https?|all)_proxy$/i;

/** Whether a program with these variables may send to a proxy even what is for this machine. */
export function proxiesLoopback(env: NodeJS.ProcessEnv): boolean {
  const lists = [env.NO_PROXY, env.no_proxy].filter((list) => list !== undefined);
  const isDirect = lists.length > 0 && lists.every((list) => hostsIn(list).includes('127.0.0.1'));
  return !isDirect && Object.entries(env).some(([name, value]) => value && PROXY.test(name));
}

/** The same variables, with this machine left out of any proxy. Programs differ in which spelling they read. */
export function withLoopbackDirect(env: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  const given = [env.NO_PROXY, env.no_proxy].flatMap(hostsIn);
  // A star means every host, but to some programs only where it stands alone.
  if (given.includes('*')) return Object.fromEntries(Object.entries(env).filter(([name]) => !PROXY.test(name)));
  const hosts = [...new Set([...given, '127.0.0.1', 'localhost'])].join();
  return { ...env, NO_PROXY: hosts, no_proxy: hosts };
}

function hostsIn(list: string | undefined): string[] {
  return list?.match(/[^,\s]+/g) ?? [];
}
