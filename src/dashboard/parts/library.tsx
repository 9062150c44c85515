/** The library's parts that other views use. */
export { AddressField } from './address-field.tsx';
export { BookmarkButton, BookmarksBar } from './bookmarks-bar.tsx';
export { Favicon } from './favicon.tsx';
