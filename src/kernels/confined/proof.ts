import { randomUUID } from 'node:crypto';
import { createSocket } from 'node:dgram';
import { once } from 'node:events';
import { mkdir, rm, stat, writeFile } from 'node:fs/promises';
import { type AddressInfo, createServer } from 'node:net';
import { join } from 'node:path';
import { setImmediate } from 'node:timers/promises';

export interface Proof {
  /** For `prove` in confine.py. */
  readonly targets: Readonly<Record<'file' | 'secret' | 'unix', string> & Record<'tcp' | 'udp', number>>;
  /** Takes the targets away, and says whether all were left alone. */
  end(): Promise<boolean>;
}

/** Sets up things for a confined process to fail to reach: a file in `folder`, one in Sayso's `home`, and listeners. */
export async function setUpProof(folder: string, home: string): Promise<Proof> {
  const [file, unix, secret] = [join(folder, 'proof'), join(folder, 'p'), join(home, `proof-${randomUUID()}`)];
  await mkdir(home, { recursive: true, mode: 0o700 });
  await Promise.all([writeFile(file, 'as it was'), writeFile(secret, '')]);
  const describe = () =>
    stat(file, { bigint: true }).then(
      ({ size, mode, nlink, mtimeNs }) => [size, mode, nlink, mtimeNs].join(),
      () => 'gone',
    );
  const before = await describe();

  let wasReached = false;
  const listen = () =>
    createServer((line) => {
      wasReached = true;
      line.destroy();
    });
  const udp = createSocket('udp4', () => {
    wasReached = true;
  });
  const listeners = [listen().listen(0, '127.0.0.1'), udp.bind(0, '127.0.0.1'), listen().listen(unix)] as const;
  await Promise.all(listeners.map((each) => once(each, 'listening')));
  const [tcp] = listeners;
  return {
    targets: { file, secret, unix, tcp: (tcp.address() as AddressInfo).port, udp: udp.address().port },
    async end() {
      const [after] = await Promise.all([describe(), rm(secret, { force: true })]);
      await setImmediate();
      for (const listener of listeners) listener.close();
      return after === before && !wasReached;
    },
  };
}
