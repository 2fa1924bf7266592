import { CircleAlert, TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import { useStore } from 'zustand';
import { describeFailure } from '../../i18n/messages.ts';
import { Button } from '../../ui/controls/button.tsx';
import { Popover } from '../../ui/overlays/menu.tsx';
import { analysisStore } from '../../workspace/analysis.ts';
import { reveal } from '../../workspace/view.ts';
import { t } from './problems-messages.ts';

const mostListed = 100;

export function ProblemsButton(): ReactNode {
  const total = useStore(analysisStore, ({ problems }) => problems.length);
  const blocking = useStore(analysisStore, ({ problems }) => problems.filter(({ warning }) => !warning).length);
  if (total === 0) return null;
  const trigger = (
    <Button
      variant="ghost"
      icon={blocking ? CircleAlert : TriangleAlert}
      className={blocking ? 'text-danger' : 'text-warning'}
    >
      <span className="max-sm:sr-only">
        {blocking ? t('problems', { count: blocking }) : t('warnings', { count: total })}
      </span>
    </Button>
  );
  return (
    <Popover trigger={trigger} label={t('title')} align="end" className="max-h-120 w-96 p-1">
      {(close) => <ProblemList onChosen={close} />}
    </Popover>
  );
}

function ProblemList({ onChosen }: { onChosen: () => void }): ReactNode {
  const { problems, program } = useStore(analysisStore);
  const placeOf = ({ nodeId }: { nodeId: string }): number => program.main.node(nodeId).index;
  const listed = problems
    .toSorted((a, b) => Number(a.warning) - Number(b.warning) || placeOf(a) - placeOf(b))
    .slice(0, mostListed);
  return (
    <ul>
      {listed.map(({ nodeId, at, failure, warning }, index) => {
        const Icon = warning ? TriangleAlert : CircleAlert;
        const choose = (): void => {
          onChosen();
          reveal(nodeId, at);
        };
        return (
          <li key={index}>
            <button type="button" className="option items-start py-1.5 hover:bg-hover" onClick={choose}>
              <Icon
                role="img"
                aria-label={t(warning ? 'warning' : 'problem')}
                className={`mt-[3px] ${warning ? 'text-warning' : 'text-danger'}`}
              />
              <span className="min-w-0 wrap-anywhere">
                <span className="block font-medium">{program.main.node(nodeId).node.name}</span>
                <span className="block text-sm text-muted">{describeFailure(failure)}</span>
              </span>
            </button>
          </li>
        );
      })}
      {problems.length > mostListed && (
        <li className="px-2 py-1.5 text-sm text-faint">{t('more', { count: problems.length - mostListed })}</li>
      )}
    </ul>
  );
}
