import { useKept } from '../../use-kept.ts';
import './activity.css';
import type { ActivityApi } from '../../../protocol/owner/activity-api.ts';
import { apiClient } from '../../api.ts';
import { View } from '../../parts/layout.tsx';
import { useLoad } from '../../use-load.ts';
import { Actions } from './actions.tsx';
import { TabLogs } from './tab-logs.tsx';

const POLL_MS = 2000;
const PANES = ['Actions', 'Console', 'Network'] as const;

const activity = apiClient<ActivityApi>('activity');

export function Activity() {
  const [pane, setPane] = useKept<(typeof PANES)[number]>('activity pane', 'Actions');
  const { data, error } = useLoad(() => activity.sources({}), [pane], POLL_MS);
  const panes = PANES.map((each) => (
    <button key={each} type="button" class="pane" aria-pressed={each === pane} onClick={() => setPane(each)}>
      {each}
    </button>
  ));
  return (
    <View title="Activity" actions={panes} error={error}>
      {pane === 'Actions' ? <Actions tools={data?.tools ?? []} /> : data && <TabLogs kind={pane} {...data} />}
    </View>
  );
}
