// Calls that a page can make on its context, and what came of each. It runs on our host and on the W3C polyfill.
window.makeCalls = async () => {
  const context = document.modelContext;
  const results = {};
  const events = [];
  const note = async (label, call) => {
    try {
      results[label] = (await call()) ?? 'nothing';
    } catch (error) {
      results[label] = `throws ${error.name}`;
    }
  };
  const tool = (name, more) => ({ name, description: 'A tool', execute: (input) => input, ...more });
  const register = (label, ...args) => note(label, () => context.registerTool(...args));
  const find = async (name) => (await context.getTools()).find((each) => each.name === name);
  const run = (label, name, ...args) => note(label, async () => context.executeTool(await find(name), ...args));
  const next = (type) => new Promise((resolve) => context.addEventListener(type, resolve, { once: true }));
  for (const type of ['toolchange', 'toolactivated', 'toolcancel']) {
    context[`on${type}`] = (event) => events.push(`${type} ${event.toolName ?? ''}`);
  }

  const circular = {};
  circular.self = circular;
  const schema = { type: 'object', required: ['a'] };
  await register('plain', tool('echo', { title: 'Echo', inputSchema: schema, annotations: { readOnlyHint: 1 } }));
  schema.required.push('added later');
  await register('duplicate', tool('echo'));
  for (const name of ['', 'a b', 'é', 'x'.repeat(129), 'Z.9_-']) await register(`name ${name}`, tool(name));
  await register('no tool');
  await register('no description', tool('a', { description: undefined }));
  await register('empty description', tool('a', { description: '' }));
  await register('no callback', tool('a', { execute: 1 }));
  await register('schema as text', tool('a', { inputSchema: '{}' }));
  await register('circular schema', tool('a', { outputSchema: circular }));
  await register('bad signal', tool('a'), { signal: {} });
  await register('aborted signal', tool('a'), { signal: AbortSignal.abort() });
  await register('insecure origin', tool('a'), { exposedTo: ['http://shop.test'] });
  await register('origins as text', tool('a'), { exposedTo: 'https://shop.test' });
  await register('secure origin', tool('exposed'), { exposedTo: ['https://shop.test'] });
  await note('bad fromOrigins', () => context.getTools({ fromOrigins: ['nowhere'] }));
  await note('list', async () =>
    (await context.getTools()).map(({ name, title, description, inputSchema, annotations, origin, source }) => {
      return { name, title, description, inputSchema, annotations, origin, isOwn: source === window };
    }),
  );

  await run('object input', 'echo', { a: [1] });
  await run('no input', 'echo');
  await run('number input', 'echo', 5);
  await run('circular input', 'echo', circular);
  await run('input that becomes no object', 'echo', { toJSON: () => 5 });
  await run('text input', 'echo', '{"a":1}');
  await note('copied tool', async () => context.executeTool({ ...(await find('echo')) }));
  const callbacks = { text: () => 'hi', undefined() {}, circular: () => circular, failure: () => Promise.reject(1) };
  for (const [name, execute] of Object.entries(callbacks)) {
    await context.registerTool(tool(name, { execute }));
    await run(`returns ${name}`, name);
  }

  const registration = new AbortController();
  await context.registerTool(tool('brief'), { signal: registration.signal });
  const replaced = await find('brief');
  registration.abort();
  await context.registerTool(tool('brief'));
  await note('replaced', () => context.executeTool(replaced));

  const caller = new AbortController();
  let given;
  const execute = (_, { signal }) => {
    given = signal;
    return new Promise(() => {});
  };
  await context.registerTool(tool('slow', { execute }));
  next('toolactivated').then(() => caller.abort());
  await Promise.all([next('toolcancel'), run('cancelled', 'slow', {}, { signal: caller.signal })]);
  await note('callback was told', () => given.aborted);
  await note('wait', () => context.waitForToolsUntil(Promise.reject(1)));
  await note('wait for nothing', () => context.waitForToolsUntil());
  return { results, events };
};
