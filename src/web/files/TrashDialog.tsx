import { Trash2 } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { Trashed } from '../../protocol/workspace.ts';
import { spellInvisible } from '../../ui/code/invisible.ts';
import { Button, Confirm, Dialog, IconButton } from '../../ui/controls/index.ts';
import { describeAge } from '../../ui/duration.ts';
import { attempt } from '../attempt.ts';
import { useAnswer } from '../panels/use-answer.ts';
import { describePaths, restore } from './operations.ts';

export function TrashDialog({ onClose }: { onClose(): void }): ReactNode {
  const [doomed, setDoomed] = useState<readonly Trashed[] | null>(null);
  const { value: items, failure, askAgain } = useAnswer('files.trash', {});

  if (doomed) {
    return (
      <Confirm
        title={`Delete ${describePaths(doomed.map(({ path }) => path))} for good?`}
        description="This can’t be undone."
        label="Delete for good"
        danger
        act={() => attempt('files.purge', { trashIds: doomed.map(({ id }) => id) }).then(askAgain)}
        onClose={() => setDoomed(null)}
      />
    );
  }
  const actions = (
    <>
      <Button variant="quiet" disabled={!items?.length} onClick={() => setDoomed(items ?? null)}>
        Empty the trash…
      </Button>
      <Button onClick={onClose}>Close</Button>
    </>
  );
  const description =
    failure ?? (items?.length === 0 ? 'It is empty.' : 'What Sayso deleted or replaced in this folder.');
  return (
    <Dialog title="Trash" wide description={description} actions={actions} onClose={onClose}>
      <ul className="trash-list">
        {items?.map((item) => (
          <li key={item.id} className="row">
            <span className="truncate">{spellInvisible(item.path)}</span>
            <span className="faint">{describeAge(item.deleted)}</span>
            <Button small aria-label={`Restore ${item.path}`} onClick={() => restore([item.id]).then(askAgain)}>
              Restore
            </Button>
            <IconButton small icon={Trash2} label={`Delete ${item.path} for good`} onClick={() => setDoomed([item])} />
          </li>
        ))}
      </ul>
    </Dialog>
  );
}
