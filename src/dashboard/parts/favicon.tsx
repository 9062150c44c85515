import './library.css';
import { isWebUrl, parseUrl } from '../../common/address.ts';
import { BoundedMap } from '../../common/bounded-map.ts';
import { MAX_ICONS_PER_REQUEST } from '../../protocol/owner/library.ts';
import { historyApi } from '../library-api.ts';
import { useLoad } from '../use-load.ts';
import { Icon } from './icons.tsx';

/** A site's icon arrives a moment after its page. */
const ASK_AGAIN_MS = 2500;

const known = new BoundedMap<string, string>(1000);
let batch: { origins: Set<string>; answer: Promise<void> } | undefined;

/** All the rows of one render share a request. */
async function lookUp(origin: string): Promise<void> {
  if (!origin || known.has(origin)) return;
  if (!batch || batch.origins.size >= MAX_ICONS_PER_REQUEST) {
    const origins = new Set<string>();
    const answer = new Promise((resolve) => setTimeout(resolve, 20)).then(async () => {
      if (batch?.origins === origins) batch = undefined;
      for (const entry of Object.entries(await historyApi.icons({ origins: [...origins] }))) known.set(...entry);
    });
    batch = { origins, answer };
  }
  batch.origins.add(origin);
  return batch.answer;
}

/** A site's icon, always from the daemon's cache and never from the site. */
export function Favicon({ url }: { url: string }) {
  const parsed = parseUrl(url);
  const origin = parsed && isWebUrl(parsed) ? parsed.origin : '';
  const icon = known.get(origin);
  useLoad(() => lookUp(origin), [origin, icon], icon || !origin ? undefined : ASK_AGAIN_MS);
  return <span class="favicon">{icon ? <img src={icon} alt="" /> : <Icon name="page" />}</span>;
}
