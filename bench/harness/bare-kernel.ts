import { newConnectionInfo, openSockets } from '../../src/kernels/local/sockets.ts';
import { type JupyterMessage, newMessage } from '../../src/kernels/protocol/message.ts';
import { launch } from './processes.ts';
import type { Stage } from './stage.ts';

/** Sends all the cells at once, and gives what they printed when the last has ended. */
export type RunCells = (...sources: string[]) => Promise<string>;

/** The floor: ipykernel at the other end of ZeroMQ sockets, with no server, page or helper. */
export async function startBareKernel(stage: Stage, python: string): Promise<RunCells> {
  const info = await newConnectionInfo(stage.home, true);
  stage.write('kernel.json', JSON.stringify(info), stage.home);
  const kernel = launch(stage, [python, '-m', 'ipykernel_launcher', '-f', `${stage.home}/kernel.json`]);
  let hear = (_: JupyterMessage): void => {};
  const sockets = await openSockets(info, (message) => message.channel === 'iopub' && hear(message));
  stage.atEnd(() => sockets.close());

  // What the kernel publishes before the subscription has reached it is lost.
  const knocking = setInterval(() => sockets.send(newMessage('shell', 'kernel_info_request', {})), 200);
  const heard = new Promise((resolve) => {
    hear = resolve;
  });
  await kernel.until('the kernel', heard).finally(() => clearInterval(knocking));

  const run: RunCells = (...sources) =>
    new Promise((resolve) => {
      const requests = sources.map((code) =>
        newMessage('shell', 'execute_request', { code, silent: false, store_history: true, stop_on_error: false }),
      );
      let printed = '';
      hear = ({ header, parent_header, content }) => {
        if (header.msg_type === 'stream') printed += content.text;
        const isLast = parent_header.msg_id === requests.at(-1)?.header.msg_id;
        if (isLast && content.execution_state === 'idle') resolve(printed);
      };
      for (const request of requests) sockets.send(request);
    });
  await kernel.until('its first cell', run('pass'));
  return run;
}
