// How a waiting card reaches a person who is looking elsewhere.

import type { Card } from '../../core/approval/card.ts';
import { spellInvisible } from '../../ui/code/invisible.ts';
import { useCards } from '../approvals/store.ts';
import { useFront } from '../bridge.ts';
import { useConnection } from '../connection.ts';
import { nameOf } from '../files/paths.ts';
import { showSession } from '../sessions/store.ts';
import { usePreferences } from '../settings/preferences.ts';
import { toast } from '../toasts.ts';
import icon from './icon.svg';
import waitingIcon from './icon-waiting.svg';

/** By card id. Null for a card that got none, and won't. */
const notifications = new Map<string, Notification | null>();
let offered = false;

export function callForAttention(): void {
  for (const store of [useCards, useFront, useConnection]) store.subscribe(updateTab);
  useCards.subscribe(({ cards }) => updateNotifications(cards));
}

function updateTab(): void {
  const { cards } = useCards.getState();
  const { notebookPath } = useFront.getState();
  const place = notebookPath ? nameOf(notebookPath) : useConnection.getState().welcome?.folder.name;
  const subject = cards[0] ? `(${cards.length}) ${spellInvisible(cards[0].question)}` : place;
  const title = subject ? `${subject} · Sayso` : 'Sayso';
  if (title === document.title) return;
  document.title = title;
  document.querySelector('link[rel=icon]')?.setAttribute('href', cards.length > 0 ? waitingIcon : icon);
}

function updateNotifications(cards: readonly Card[]): void {
  const waiting = new Set(cards.map(({ id }) => id));
  for (const [id, notification] of notifications) {
    if (waiting.has(id)) continue;
    notification?.close();
    notifications.delete(id);
  }
  const announced = new Set<string>();
  for (const card of cards) {
    // One notification stands for all of a session's cards.
    if (!notifications.has(card.id)) notifications.set(card.id, announced.has(card.sessionId) ? null : notify(card));
    announced.add(card.sessionId);
  }
}

function notify({ id, sessionId, agentName, question }: Card): Notification | null {
  const watching = !document.hidden && document.hasFocus();
  if (watching || !usePreferences.getState().notifications || !('Notification' in window)) return null;
  if (Notification.permission === 'default') offerNotifications();
  if (Notification.permission !== 'granted') return null;
  // The tag makes one notification of those from several tabs.
  const notification = new Notification(`${spellInvisible(agentName)} is waiting for your answer`, {
    body: spellInvisible(question),
    tag: id,
  });
  notification.onclick = () => {
    window.focus();
    showSession(sessionId);
  };
  return notification;
}

/** The browser's question is put off until the person has seen what it is good for. */
function offerNotifications(): void {
  if (offered) return;
  offered = true;
  const action = { label: 'Notify me', run: () => void Notification.requestPermission() };
  addEventListener('focus', () => toast('A card came while you were away.', action), { once: true });
}
