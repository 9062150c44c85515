/** A site that tells who is signed in, by a cookie and by localStorage. */
import { scratchSite } from './scratch.ts';

export async function identitySite() {
  const site = await scratchSite();
  const url = site.route('/', (response, request) => {
    const name = new URL(request.url, site.origin).searchParams.get('as');
    if (name) response.setHeader('set-cookie', `user=${name}; HttpOnly; Max-Age=9999`);
    const user = name ?? /user=(\w+)/.exec(request.headers.cookie ?? '')?.[1] ?? 'nobody';
    const script = `${name ? `localStorage.user = '${name}';` : ''} document.title = '${user} ' + (localStorage.user ?? 'nobody')`;
    response.setHeader('content-type', 'text/html').end(`<script>${script}</script>`);
  });
  return {
    site,
    url,
    /** Gives the new tab's id. */
    signIn: async (agent, profile) =>
      (await agent.call('new_tab', { url: `${url}?as=${profile}`, profile })).split('\n')[0],
    whoIn: async (agent, tab) => /title: (.*)/.exec(await agent.call('navigate', { url, tab }))[1],
  };
}
