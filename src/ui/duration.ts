export function formatDuration(ms: number): string {
  if (ms < 999.5) return `${Math.round(ms)} ms`;
  if (ms < 9950) return `${(ms / 1000).toFixed(1)} s`;
  const seconds = Math.round(ms / 1000);
  if (seconds < 60) return `${seconds} s`;
  const minutes = Math.floor(seconds / 60);
  return minutes < 60 ? `${minutes} min ${seconds % 60} s` : `${Math.floor(minutes / 60)} h ${minutes % 60} min`;
}

const MINUTES_IN = { year: 525_600, month: 43_200, day: 1440, hour: 60, minute: 1 };

/** Such as "3 hours ago". */
export function describeAge(time: string | number): string {
  const minutes = (Date.now() - new Date(time).getTime()) / 60_000;
  const [unit, size] = Object.entries(MINUTES_IN).find(([, size]) => minutes >= size) ?? [];
  if (!size) return 'just now';
  const relative = new Intl.RelativeTimeFormat('en', { numeric: 'auto' });
  return relative.format(-Math.floor(minutes / size), unit as Intl.RelativeTimeFormatUnit);
}
