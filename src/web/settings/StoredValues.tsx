import { type ReactNode, useState } from 'react';
import { counted } from '../../core/text.ts';
import type { StoreEntry, StoreSettings, StoreView } from '../../protocol/stored-values.ts';
import { Visible } from '../../ui/code/index.ts';
import { Button, Dialog, useSubmit } from '../../ui/controls/index.ts';
import { describeAge } from '../../ui/duration.ts';
import { attempt } from '../attempt.ts';
import { call } from '../connection.ts';
import { closeDialog, showDialog } from '../dialog.ts';
import { useAnswer } from '../panels/use-answer.ts';
import { describeSize } from '../panels/wording.ts';
import { Setting, Toggle } from './fields.tsx';

const GB = 2 ** 30;

const describeUse = ({ bytes, maxBytes }: StoreView): string =>
  `${describeSize(bytes)} of ${describeSize(maxBytes)} used.`;

export function StoreSetting(): ReactNode {
  const { value: store, failure, askAgain } = useAnswer('values.view', {});
  return (
    <>
      <Toggle
        name="Store slow cells’ values"
        help="A cell that took over 2 s is loaded, and not computed again, when another cell needs it."
        checked={store?.isOn ?? true}
        onChange={(isOn) => attempt('values.configure', { isOn }).then(askAgain)}
      />
      <Setting
        name="Stored values"
        help={failure ?? (store ? describeUse(store) : '…')}
        control={<Button onClick={() => showDialog('StoreDialog', {})}>Show values</Button>}
      />
    </>
  );
}

export function StoreDialog(): ReactNode {
  const { value: store, failure, askAgain } = useAnswer('values.view', {});
  const empty = (
    <Button disabled={!store?.count} onClick={() => attempt('values.empty', {}).then(askAgain)}>
      Empty the store
    </Button>
  );
  return (
    <Dialog title="Stored values" description={failure} wide onClose={closeDialog}>
      {store && (
        <>
          <Setting name={describeUse(store)} help="Without its stored values, a cell computes." control={empty} />
          <Setting
            name="Limit"
            help="To make room, those that were used longest ago go first."
            control={<LimitField maxBytes={store.maxBytes} onSaved={askAgain} />}
          />
          <Entries {...store} />
        </>
      )}
    </Dialog>
  );
}

function LimitField({ maxBytes, onSaved }: Pick<StoreSettings, 'maxBytes'> & { onSaved(): void }): ReactNode {
  const saved = String(Number((maxBytes / GB).toFixed(2)));
  const [text, setText] = useState(saved);
  const { submit, problem } = useSubmit(
    () => call('values.configure', { maxBytes: Math.round(Number(text) * GB) }),
    onSaved,
  );
  return (
    <form onSubmit={submit}>
      <div className="inline-form store-limit">
        <input
          className="field"
          type="number"
          aria-label="Limit in GB"
          required
          min={0.01}
          max={100_000}
          step={0.01}
          value={text}
          onChange={(event) => setText(event.target.value)}
        />
        GB
        <Button type="submit" disabled={text === saved}>
          Set limit
        </Button>
      </div>
      {problem}
    </form>
  );
}

function Entries({ entries, count }: StoreView): ReactNode {
  const folders = new Set(entries.map(({ run }) => run?.folder));
  return (
    <>
      {[...folders].map((folder) => (
        <section key={folder ?? ''} className="store-folder">
          <h3 className="small-print">
            <Visible text={folder ?? 'Other files'} />
          </h3>
          <ul>
            {entries
              .filter(({ run }) => run?.folder === folder)
              .map((entry) => (
                <Entry key={entry.file} {...entry} />
              ))}
          </ul>
        </section>
      ))}
      {count > entries.length && <p className="faint">And {counted(count - entries.length, 'older one')}.</p>}
    </>
  );
}

function Entry({ run, bytes, usedAt }: StoreEntry): ReactNode {
  const names = run?.names.join(', ');
  return (
    <li className="row">
      {names ? (
        <code className="truncate">
          <Visible text={names} />
        </code>
      ) : (
        <span className="truncate">{run ? 'A cell’s output' : 'Half written, or unreadable'}</span>
      )}
      <span className="faint">used {describeAge(usedAt)}</span>
      <span>{describeSize(bytes)}</span>
    </li>
  );
}
