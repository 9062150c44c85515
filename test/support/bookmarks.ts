export const link = (url: string, title: string) =>
  `<DT><A HREF="${url}" ADD_DATE="1700000000">${title.replaceAll('<', '&lt;')}</A>\n`;

export const folder = (name: string, inside: string, attributes = '') =>
  `<DT><H3${attributes}>${name}</H3>\n<DL><p>\n${inside}</DL><p>\n`;

export const bar = (inside: string) => folder('Bookmarks Bar', inside, ' PERSONAL_TOOLBAR_FOLDER="true"');

export const netscapeFile = (inside: string) => `<!DOCTYPE NETSCAPE-Bookmark-file-1>\n<DL><p>\n${inside}</DL><p>\n`;

/** An ICO file that holds one red pixel as a bitmap. */
export const RED_ICO = Buffer.from(
  `0000010001000101000001002000300000001600000028000000010000000200000001002000${'00'.repeat(24)}0000ffff00000000`,
  'hex',
);
