import { expect, test } from 'vitest';
import { startChat } from '../support/chat.ts';

test('a model that hangs is told of within a minute, and Retry gives it up', async () => {
  const chat = await startChat();
  await chat.send('Hello', () => new Promise(() => {}));
  const notice = chat.history.getByText('Claude has been silent for 30 s.');
  await notice.waitFor({ timeout: 60_000 });
  await chat.retry();
  expect(chat.model.lastPrompt()).toContain('Hello');
  expect(await chat.history.locator('.entry-notice').count()).toBe(0);
});
