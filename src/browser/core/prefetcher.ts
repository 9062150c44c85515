/** A command costs more than most of what it asks, so one can carry the questions that are likely to follow it. */
import type { Selector } from '../../common/selector.ts';
import { type Matches, soleTarget, type Target } from '../../protocol/page/api.ts';
import { type PageQuestion, type PageReply, withTarget } from '../../protocol/page/messages.ts';

const FRESH_MS = 50;

/**
 * One frame's questions that wait for a command to carry them, and the answers that came that way. An answer stands in
 * for the very same question, once, and only until the next command to the tab. So a wrong guess costs only time.
 */
export class Prefetcher {
  private waiting: PageQuestion[] = [];
  private answered: { replies: Map<string, PageReply>; commands: number; at: number } | undefined;

  constructor(private readonly commandsSent: () => number) {}

  add(question: PageQuestion): void {
    this.waiting.push(question);
  }

  takeQuestions(): PageQuestion[] {
    return this.waiting.splice(0);
  }

  keepAnswers(questions: PageQuestion[], reply: PageReply): void {
    const values = Array.isArray(reply.ahead) ? reply.ahead : [];
    const replies = new Map<string, PageReply>();
    let target: Target | undefined;
    for (const [index, question] of questions.slice(0, values.length).entries()) {
      const value = values[index];
      replies.set(keyOf(target ? withTarget(question, target) : question), { ...reply, value });
      if (question.method === 'match') target = soleTarget(value as Matches, question.args[0] as Selector);
    }
    this.answered = { replies, commands: this.commandsSent(), at: performance.now() };
  }

  takeAnswer(question: PageQuestion): PageReply | undefined {
    const { answered } = this;
    if (!answered?.replies.size || answered.commands !== this.commandsSent()) return undefined;
    if (performance.now() - answered.at > FRESH_MS) return undefined;
    const key = keyOf(question);
    const reply = answered.replies.get(key);
    answered.replies.delete(key);
    return reply;
  }
}

function keyOf({ method, args }: PageQuestion): string {
  return JSON.stringify([method, args]);
}
