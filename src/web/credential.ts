const STORAGE_KEY = 'sayso.credential';

/**
 * Trades the key in the link for this browser's own credential, and takes the key out of the address bar.
 * Storage is per origin, port included, which a cookie is not.
 */
export async function obtainCredential(): Promise<string | null> {
  const key = new URLSearchParams(location.hash.slice(1)).get('key');
  if (key !== null) {
    const response = await fetch('/login', { method: 'POST', body: key });
    history.replaceState(null, '', location.pathname + location.search);
    if (response.ok) localStorage.setItem(STORAGE_KEY, await response.text());
  }
  return localStorage.getItem(STORAGE_KEY);
}

/** Another tab has come in with a link. */
export function onCredentialChanged(listener: () => void): void {
  addEventListener('storage', ({ key }) => key === STORAGE_KEY && listener());
}
