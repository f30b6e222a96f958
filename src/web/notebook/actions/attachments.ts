import type { PersonEdit } from '../../../core/notebook/person-edits.ts';
import { newId } from '../../../core/text.ts';
import { toast } from '../../toasts.ts';

const MOST_MEGABYTES = 20;

interface Attachment {
  /** The markdown that shows it. */
  readonly link: string;
  attachTo(cellId: string): PersonEdit;
}

export function imagesIn(data: DataTransfer | null): File[] {
  return [...(data?.files ?? [])].filter(({ type }) => type.startsWith('image/'));
}

/** Leaves out, and says so, an image that is too large to keep inside a notebook. */
export function readAttachments(images: readonly File[]): Promise<Attachment[]> {
  const fits = ({ name, size }: File): boolean => {
    if (size <= MOST_MEGABYTES * 1e6) return true;
    toast(`${name} is over ${MOST_MEGABYTES} MB. Put it in the folder, and link to it instead.`);
    return false;
  };
  return Promise.all(images.filter(fits).map(readAttachment));
}

export function dataAddressOf(blob: Blob): Promise<string> {
  const reader = new FileReader();
  return new Promise((resolve, reject) => {
    reader.onload = () => resolve(String(reader.result));
    reader.onerror = () => reject(reader.error);
    reader.readAsDataURL(blob);
  });
}

async function readAttachment(image: File): Promise<Attachment> {
  const base64 = (await dataAddressOf(image)).replace(/^[^,]*,/, '');
  // Every pasted image is called "image.png", and a link's address can't hold a space or a bracket.
  const name = `${newId()}-${image.name.replace(/[^\w.-]+/g, '-')}`;
  return {
    link: `![${image.name.replace(/[[\]\\]/g, '\\$&')}](attachment:${name})`,
    attachTo: (cellId) => ({ kind: 'attach', cellId, name, mime: image.type, base64 }),
  };
}
