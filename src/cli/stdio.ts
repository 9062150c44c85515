import { StdioBridge } from '../daemon/stdio-bridge.ts';
import { resolvePaths } from '../store/disk/paths.ts';
import { complain } from './terminal.ts';

export async function stdio(): Promise<void> {
  await new StdioBridge(resolvePaths(), complain).run();
  process.exit();
}
