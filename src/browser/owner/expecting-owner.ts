/** A page takes real input for an agent's for some seconds after an action begins. A recording would miss the owner's steps then. */
import { settlesWithin } from '../../system/waiting.ts';
import { isResponsive } from '../core/dialogs.ts';
import { isRecording } from '../core/page-exchange.ts';
import type { TabContext } from '../core/tab-context.ts';

const TELLING_WAIT_MS = 500;

/** An action that ends well cuts that time short with its last look. This does so for one that fails. */
export async function expectingOwnerOnFailure<Result>(
  context: TabContext,
  act: () => Promise<Result>,
): Promise<Result> {
  try {
    return await act();
  } catch (error) {
    if (isRecording(context.profile) && isResponsive(context.tab))
      await settlesWithin(context.despiteCancellation().top.current.expectOwnersInput(), TELLING_WAIT_MS);
    throw error;
  }
}
