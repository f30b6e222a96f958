import type { Cards } from '../../core/session/cards.ts';
import type { Sessions } from '../../core/session/sessions.ts';
import type { Handlers, Method } from '../../protocol/calls.ts';
import type { TriesView } from '../../protocol/tries.ts';
import type { Page } from '../page.ts';
import type { FolderWorkspace } from '../workspace/index.ts';
import { CardTries } from './card-tries.ts';
import { tryCell } from './cell-tries.ts';
import { ShownTries } from './shown-tries.ts';

export interface TryService extends Pick<CardTries, 'reportToSend'> {
  handlersFor(page: Page): Handlers<Extract<Method, `try.${string}`>>;
}

/** Try it. Only the person's pages reach this, so no tool can start a try or read one. */
export function createTryService(workspace: FolderWorkspace, cards: Cards, sessions: Sessions): TryService {
  const tries = new ShownTries();
  const cardTries = new CardTries(tries, cards, sessions, workspace);
  /** Each with what it was last sent. */
  const watching = new Map<Page, string>();
  let isDue = false;

  function send(): void {
    isDue = false;
    const refusals = workspace.allOpen.flatMap(({ path, kernel }) =>
      kernel.whyNoTry ? [[path, kernel.whyNoTry]] : [],
    );
    const view: TriesView = { tries: tries.views, whyNone: Object.fromEntries(refusals) };
    const text = JSON.stringify(view);
    for (const [page, sent] of watching) {
      if (sent !== text) page.send('tries', view);
      watching.set(page, text);
    }
  }
  const sendSoon = (): void => {
    if (!isDue) setImmediate(send);
    isDue = true;
  };
  tries.changed.on(sendSoon);
  workspace.removed.on(sendSoon);
  workspace.opened.on(({ tries: { kernelChanged } }) => {
    kernelChanged.on(sendSoon);
    sendSoon();
  });

  return {
    reportToSend: (cardId, tryId) => cardTries.reportToSend(cardId, tryId),
    handlersFor(page) {
      page.disconnected.on(() => watching.delete(page));
      return {
        'try.watch': () => {
          watching.set(page, '');
          send();
        },
        'try.card': ({ cardId, added }) => cardTries.start(cardId, added),
        'try.cell': async ({ path, ...wish }) => tryCell(tries, cards, await workspace.openForPerson(path), wish),
        'try.close': ({ tryId }) => tries.drop(tryId),
        'try.outputs': ({ tryId, key }) => tries.find(tryId)?.shelf.read(key) ?? null,
      };
    },
  };
}
