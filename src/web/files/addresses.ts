// What an address in a notebook's content names.

/** A link may hold a stray `%`. */
export function decoded(text: string): string {
  try {
    return decodeURIComponent(text);
  } catch (error) {
    if (error instanceof URIError) return text;
    throw error;
  }
}

/** The path in the folder that `href` names from the notebook at `from`, still URL-encoded. */
export function pathInFolder(from: string, href: string): string | undefined {
  const base = `file:///${from.split('/').map(encodeURIComponent).join('/')}`;
  const url = URL.parse(href, base);
  return url?.protocol === 'file:' ? url.pathname.slice(1) : undefined;
}

/** What `attachment:name` stands for. */
export function attachmentAt<T>(source: string, attachments: Readonly<Record<string, T>> = {}): T | undefined {
  const name = /^attachment:(.*)/s.exec(source)?.[1];
  return name === undefined ? undefined : (attachments[name] ?? attachments[decoded(name)]);
}
