import { MODE_LABELS, MODES, type Mode } from '../../core/approval/modes.ts';

/** Reads "/mode" and "/mode auto". Null for any other message. */
export function readModeCommand(text: string): Mode | 'menu' | 'unknown' | null {
  const match = /^\/mode(?:\s+(.*))?$/is.exec(text.trim());
  if (!match) return null;
  const word = match[1]?.toLowerCase();
  if (!word) return 'menu';
  return MODES.find((mode) => word === mode || word === MODE_LABELS[mode].name.toLowerCase()) ?? 'unknown';
}
