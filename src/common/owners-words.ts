/** Advice that only an agent can follow: it names a tool, a ref, or the agent's user. */
const FOR_AGENTS =
  /\b(refs?|your user|[Rr]ead the page|Read it|Call again|accessibility_tree|(list|close|new|switch)_tabs?|wait_for|eval_js|ask_user|type_text|press_key|upload_file|list_page_tools|timeout_ms)\b/;

/** A tool's error as the owner should read it: what happened, without its code and the advice for agents. */
export function inOwnersWords(error: string): string {
  const [first = '', ...rest] = error.replace(/^[a-z_]+: /, '').split(/(?<=[.)]) (?=[A-Z])/);
  const sentences = [first.replace(/^Your user\b/, 'You'), ...rest.filter((sentence) => !FOR_AGENTS.test(sentence))];
  return sentences
    .join(' ')
    .replace(/ \[e\d+\]/g, '')
    .replace(/ Do not try another way; ask them\./, '');
}
