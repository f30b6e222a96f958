import { relative, sep } from 'node:path';
import type { Candidate, KernelSource } from '../candidate.ts';
import { normalLanguage } from '../pick.ts';
import { asObject, asText } from '../protocol/content.ts';
import { callServer, describeServer, type JupyterServer } from './api.ts';
import { connectRemote } from './transport.ts';

/** The server's default comes first. */
async function listKernelspecs(root: string, server: JupyterServer): Promise<Candidate[]> {
  const answer = await callServer(server, 'GET', 'kernelspecs');
  const specs = asObject(answer.kernelspecs);
  const names = Object.keys(specs).sort((a, b) => Number(b === answer.default) - Number(a === answer.default));
  return names.map((name) => {
    const spec = asObject(asObject(specs[name]).spec);
    const kernelspec = { display_name: asText(spec.display_name) || name, language: asText(spec.language), name };
    return {
      choice: {
        id: `server:${name}`,
        label: `${kernelspec.display_name} on ${new URL(server.url).host}`,
        language: normalLanguage(kernelspec.language),
        origin: 'server',
        detail: server.url,
      },
      kernelspec,
      // The server may share the folder, and it starts Python in a way that imports from there.
      startsClean: false,
      connectIn: (directory) => connectRemote(server, name, relative(root, directory).replaceAll(sep, '/')),
    };
  });
}

/** The kernels of a Jupyter server. */
export async function openServer(root: string, address: string, token?: string): Promise<KernelSource> {
  const server = describeServer(address, token);
  let known = await listKernelspecs(root, server);
  return {
    preferredPython: () => undefined,
    whyNotEnvironment: () => undefined,
    async list() {
      // A notebook opens even while the server is away. Its first run then says so.
      known = await listKernelspecs(root, server).catch(() => known);
      return known;
    },
  };
}
