/** An engine with no browser behind it, for quick tests of all that lies above the engine interface. */
import { randomUUID } from 'node:crypto';

/** One tab. Its page knows just enough of the page script's methods for `eval_js` and approvals. */
class FakePage {
  url = 'https://shop.example/';
  doc = randomUUID();
  /** The scripts that `eval_js` has started here. */
  scripts = [];
  /** Scripts run on until this is false. */
  isHeld = false;

  goTo(url) {
    Object.assign(this, { url, doc: randomUUID() });
  }

  answer({ method, nextRef, doc }, agentScript) {
    const isInDocument = doc === undefined || doc === this.doc;
    if (agentScript && isInDocument) this.scripts.push(agentScript);
    const values = {
      status: { returns: 0 },
      evaluation: this.isHeld ? { running: true } : { text: `result ${this.scripts.length}` },
    };
    const origin = new URL(this.url).origin;
    const page = { doc: this.doc, title: 'Shop', icon: '', origin, leaving: false, hadInput: false };
    return { url: this.url, reply: { ...page, value: values[method], nextRef, mentions: [], gaps: [], events: [] } };
  }
}

class FakeBackend {
  version = 'fake';
  runsScriptEarly = true;
  reports = {};
  isIdle = true;
  mayHaveOtherTabs = true;
  pages = new Map([[randomUUID(), new FakePage()]]);
  ended = new Promise((resolve) => {
    this.crash = resolve;
  });

  /** The page of the first tab. */
  get page() {
    return [...this.pages.values()][0];
  }

  tab(handle) {
    const page = this.pages.get(handle);
    return {
      isStuck: false,
      setUp: async () => {},
      address: async () => page.url,
      shows: async () => true,
      cookies: async () => [],
      callPageScript: async ({ request, agentScript, takeIn }) => takeIn(page.answer(request(), agentScript)),
    };
  }

  handles = async () => [...this.pages.keys()];
  listTabs = async (takeIn) => takeIn(await this.handles());
  listen() {}
  tidy() {}
  async stop() {}
}

export function fakeEngine() {
  return {
    name: 'minibrowser',
    traits: {},
    validate() {},
    prerequisites: () => [],
    launch: async () => new FakeBackend(),
  };
}
