import { expect, test } from 'vitest';
import { newMessage } from '../protocol/message.ts';
import { fromFrames, newConnectionInfo, toFrames } from './sockets.ts';

test('takes only messages that are signed with the key', () => {
  const message = newMessage('iopub', 'stream', { text: 'é' });
  const frames = [Buffer.from('topic'), ...toFrames('key', message)];
  expect(fromFrames('key', 'iopub', frames)).toEqual(message);
  expect(fromFrames('other key', 'iopub', frames)).toBeUndefined();
  expect(fromFrames('key', 'iopub', frames.with(-1, Buffer.from('{}')))).toBeUndefined();
  expect(fromFrames('key', 'iopub', [])).toBeUndefined();
});

test('uses loopback ports where a path is too long for a socket', async () => {
  expect(await newConnectionInfo(`/${'a'.repeat(100)}`, true)).toMatchObject({ transport: 'tcp', ip: '127.0.0.1' });
});
