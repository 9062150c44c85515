import { useState } from 'preact/hooks';
import { clip, plural } from '../../common/text.ts';
import { type Bookmark, ROOT_ID } from '../../protocol/owner/library.ts';
import { bookmarksApi } from '../library-api.ts';
import { FormDialog } from '../parts/form-dialog.tsx';
import { deleteWithUndo } from '../parts/toasts.tsx';
import { useLoad } from '../use-load.ts';

/** A bookmark or folder being edited. One without an id is new. */
export type Draft = Pick<Bookmark, 'parent' | 'title' | 'url'> & { id?: number };

export function EditDialog({ draft, onClose }: { draft: Draft; onClose(): void }) {
  const { data: folders } = useLoad(() => bookmarksApi.folders({}), []);
  const [parent, setParent] = useState(draft.parent);
  const { id } = draft;
  const save = (form: FormData) => {
    const fields = {
      parent,
      title: String(form.get('title')),
      url: draft.url === null ? null : String(form.get('url')),
    };
    return id === undefined ? bookmarksApi.add(fields) : bookmarksApi.edit({ id, ...fields });
  };
  const title = `${id === undefined ? 'New' : 'Edit'} ${draft.url === null ? 'folder' : 'bookmark'}`;
  return (
    <FormDialog title={title} action="Save" onSubmit={save} onClose={onClose}>
      <label>
        Name
        <input name="title" defaultValue={draft.title} required={draft.url === null} autocomplete="off" />
      </label>
      {draft.url !== null && (
        <label>
          Address
          <input name="url" defaultValue={draft.url} required autocomplete="off" spellcheck={false} />
        </label>
      )}
      <label>
        Folder
        <select name="parent" value={parent} onChange={(event) => setParent(Number(event.currentTarget.value))}>
          <option value={ROOT_ID}>All bookmarks</option>
          {folders
            ?.filter((folder) => folder.id !== id)
            .map((folder) => (
              <option key={folder.id} value={folder.id}>
                {clip(folder.path, 200)}
              </option>
            ))}
        </select>
      </label>
    </FormDialog>
  );
}

function deleteBookmark({ id, title, url }: Bookmark, onChange: () => void): Promise<void> {
  return deleteWithUndo(
    `“${clip(title || (url ?? ''), 60)}” is deleted.`,
    (undoId) => bookmarksApi.remove({ id, undoId }),
    onChange,
  );
}

export function DeleteDialog({ entry, onChange, onClose }: { entry: Bookmark; onChange(): void; onClose(): void }) {
  const name = clip(entry.title || (entry.url ?? ''), 60);
  const { data: count } = useLoad(() => bookmarksApi.count({ id: entry.id }), []);
  return (
    <FormDialog
      title={`Delete “${name}”?`}
      action="Delete"
      onSubmit={() => deleteBookmark(entry, onChange)}
      onClose={onClose}
    >
      {count ? <p>All that is in it goes too: {plural(count, 'item')}.</p> : null}
    </FormDialog>
  );
}
