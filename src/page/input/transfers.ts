/** The `DataTransfer` of a paste or a drop that is made by script. */

import type { FileData } from '../../protocol/page/input.ts';

/** A page that prevents a paste or a drop may be taking it, or blocking it. One that takes it reads the data. */
export function watchReading(transfer: DataTransfer): () => boolean {
  let wasRead = false;
  for (const name of ['getData', 'files', 'items']) {
    Object.defineProperty(transfer, name, {
      configurable: true,
      get() {
        wasRead = true;
        return Reflect.get(DataTransfer.prototype, name, transfer);
      },
    });
  }
  return () => wasRead;
}

export function toFile({ name, type, base64, relativePath }: FileData): File {
  const text = atob(base64);
  const file = new File([new Uint8Array(text.length).map((_, index) => text.charCodeAt(index))], relativePath ?? name, {
    type,
  });
  // A form sends a folder's file under its path, and scripts see its bare name.
  return relativePath
    ? Object.defineProperties(file, { name: { value: name }, webkitRelativePath: { value: relativePath } })
    : file;
}

/** WebKit ignores what a page sets as the effects of a transfer that no real drag has made. */
export function transferForDrag(effectAllowed: DataTransfer['effectAllowed']): DataTransfer {
  const plain = (value: string) => ({ value, writable: true, configurable: true });
  return Object.defineProperties(new DataTransfer(), {
    effectAllowed: plain(effectAllowed),
    dropEffect: plain('none'),
  });
}

/** Drop zones that take folders read each file through its entry, which only a file on the disk has. */
export function addFile(transfer: DataTransfer, file: File): DataTransferItem | null {
  const entry = {
    ...{ isFile: true, isDirectory: false, name: file.name, fullPath: `/${file.name}` },
    file: (give: (file: File) => void) => queueMicrotask(() => give(file)),
  };
  const item = transfer.items.add(file);
  return item && Object.assign(item, { webkitGetAsEntry: () => entry });
}
