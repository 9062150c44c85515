import type { EngineName } from '../../common/engines.ts';
import type { Engine } from './engine.ts';
import { minibrowser } from './minibrowser.ts';
import { safari, safariPreview } from './safari.ts';

export const ENGINES: Record<EngineName, Engine> = { safari, 'safari-preview': safariPreview, minibrowser };
