import { type ReactNode, useMemo, useState } from 'react';
import type { Json } from '../../core/json.ts';
import { counted } from '../../core/text.ts';

const PAGE = 100;

export function JsonOutput({ text }: { readonly text: string }): ReactNode {
  const value = useMemo(() => parse(text), [text]);
  return (
    <div className="nb-json nb-text">
      <JsonNode value={value} startsOpen />
    </div>
  );
}

/** The value may itself be a string. */
function parse(text: string): Json {
  try {
    return JSON.parse(text);
  } catch (error) {
    if (error instanceof SyntaxError) return text;
    throw error;
  }
}

function JsonNode({
  name,
  value,
  startsOpen = false,
}: {
  name?: string;
  value?: Json;
  startsOpen?: boolean;
}): ReactNode {
  const [open, setOpen] = useState(startsOpen);
  const [shown, setShown] = useState(PAGE);
  const label = name !== undefined && <span className="tok-propertyName">{name}: </span>;
  if (typeof value !== 'object' || value === null) {
    return (
      <div>
        {label}
        <span className={typeof value === 'string' ? 'tok-string' : 'tok-number'}>{JSON.stringify(value)}</span>
      </div>
    );
  }
  // Only what shows is listed, as a list can have millions of items.
  const count = Array.isArray(value) ? value.length : Object.keys(value).length;
  const entries = open ? Object.entries(Array.isArray(value) ? value.slice(0, shown) : value).slice(0, shown) : [];
  return (
    <details open={open} onToggle={({ currentTarget }) => setOpen(currentTarget.open)}>
      <summary>
        {label}
        <span className="faint">
          {Array.isArray(value) ? `[${counted(count, 'item')}]` : `{${counted(count, 'key')}}`}
        </span>
      </summary>
      {entries.map(([key, child]) => (
        <JsonNode key={key} name={key} value={child} />
      ))}
      {open && count > shown && (
        <button type="button" className="link" onClick={() => setShown(shown + 5 * PAGE)}>
          Show more
        </button>
      )}
    </details>
  );
}
