/** Turns an agent's script into the body of an async function. WebDriver compiles it, so no CSP stands in the way. */
import { type AnyNode, type ExpressionStatement, type Options, parse, tokenizer, tokTypes } from 'acorn';
import { messageOf, ToolError } from '../../common/errors.ts';
import { MASK } from '../../common/redact.ts';

const OPTIONS: Options = { ecmaVersion: 'latest', allowReturnOutsideFunction: true, allowAwaitOutsideFunction: true };
const HANDLES_SECRETS = /cookie|pass|pwd|token|secret|auth|key|storage|\.value\s*=|insertText|setAttribute/i;

/** The script, with a `return` before each expression that it can end on. */
export function toFunctionBody(script: string): string {
  // As in a console, "{a: 1}" is an object and not a block.
  const asObject = /^\s*\{/.test(script) ? `(${script.replace(/;\s*$/, '')}\n)` : undefined;
  const source = asObject && parses(asObject) ? asObject : script;
  let statements: AnyNode[];
  try {
    statements = parse(source, OPTIONS).body;
  } catch (error) {
    throw new ToolError('invalid_argument', `The script has a SyntaxError: ${messageOf(error)}. Correct it.`);
  }
  return finalExpressions(statements).reduceRight(
    (body, { start }) => `${body.slice(0, start)}return ${body.slice(start)}`,
    source,
  );
}

function parses(source: string): boolean {
  try {
    parse(source, OPTIONS);
    return true;
  } catch {
    return false;
  }
}

function finalExpressions(statements: (AnyNode | null | undefined)[]): ExpressionStatement[] {
  const last = statements.findLast((each) => each && !/^(EmptyStatement|FunctionDeclaration)$/.test(each.type));
  switch (last?.type) {
    case 'ExpressionStatement':
      return [last];
    case 'BlockStatement':
      return finalExpressions(last.body);
    case 'IfStatement':
      return [last.consequent, last.alternate].flatMap((branch) => finalExpressions([branch]));
    case 'TryStatement':
      return [last.block, last.handler?.body].flatMap((branch) => finalExpressions([branch]));
    default:
      return [];
  }
}

/** For the action log. A script that touches cookies, storage or field values loses its strings and numbers. */
export function withoutSecrets(script: string): string {
  if (!HANDLES_SECRETS.test(script)) return script;
  try {
    return [...tokenizer(script, OPTIONS)]
      .filter(
        ({ type, start, end }) =>
          type === tokTypes.string || type === tokTypes.template || (type === tokTypes.num && end - start > 3),
      )
      .reduceRight((text, { type, start, end }) => {
        return text.slice(0, start) + (type === tokTypes.string ? `"${MASK}"` : MASK) + text.slice(end);
      }, script);
  } catch {
    return MASK;
  }
}
