/** Whether the file that came is of the kind that the owner was shown. */

const SPELLINGS: Record<string, string | undefined> = { jpeg: 'jpg', htm: 'html', tiff: 'tif', yml: 'yaml', tgz: 'gz' };
/** In an address these name the program that makes the file. */
const SERVER_SIDE = /^(php\d?|aspx?|ashx|axd|jspx?|do|action|cgi|cfm|\d+)$/;
/** Opening one of these runs nothing. */
const PLAIN =
  /^(pdf|txt|md|log|[ct]sv|json|xml|yaml|ics|vcf|ofx|qif|(doc|xls|ppt)x|od[tsp]|epub|png|jpg|gif|webp|avif|heic|tif|mp[34]|m4a|wav|mov|webm|zip|gz|tar|)$/;

function endingOf(name: string): string {
  const ending = /\.([^./]+)$/.exec(name.replace(/[\s.]+$/, ''))?.[1]?.toLowerCase() ?? '';
  return SPELLINGS[ending] ?? ending;
}

/** An approval that named no kind covers documents, pictures and archives. */
export function coversKind(shownName: string | undefined, savedName: string): boolean {
  const [shown, saved] = [endingOf(shownName ?? ''), endingOf(savedName)];
  return shown === saved || ((shown === '' || SERVER_SIDE.test(shown)) && PLAIN.test(saved));
}
