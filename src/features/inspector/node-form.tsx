import { useEffect, useLayoutEffect, useRef, useState, type ReactNode } from 'react';
import { useStore } from 'zustand';
import { isTool, type PlanNode } from '../../core/flow/plan.ts';
import type { Plans } from '../../core/flow/plans.ts';
import type { Problem } from '../../core/flow/problems/find.ts';
import { toText } from '../../core/json.ts';
import { TextArea } from '../../ui/controls/text-area.tsx';
import { Notice } from '../../ui/notice.tsx';
import { Section } from '../../ui/section.tsx';
import { viewStore } from '../../workspace/view.ts';
import { useNodeProblems } from '../editor/index.ts';
import { NodeRunSection } from '../trace/index.ts';
import { AppTextsSection } from './app-texts.tsx';
import { ControlList } from './controls/any-control.tsx';
import { findField, focusField } from './field-elements.ts';
import { formOf } from './form-of.ts';
import { InspectedContext, useInspected, useValueAt } from './inspected.ts';
import { finishKeystroke } from './keystroke.ts';
import { t } from './messages.ts';
import { NodeHeader } from './node-header.tsx';
import { ProblemText, Row } from './row.tsx';
import { RunningSettings } from './running-settings.tsx';
import { ToolApproval, ToolIdentity, ToolParameters, ToolResult } from './tool-settings.tsx';
import { ModelView, ToolTrial } from './tool-trial.tsx';
import { useEditing } from './use-editing.ts';

/** Selecting the node again later must not move the focus a second time. */
const answered = new WeakSet<object>();

export function NodeForm({ program, planNode }: { program: Plans; planNode: PlanNode }): ReactNode {
  const { id } = planNode.node;
  const problems = useNodeProblems(id);
  const form = formOf(planNode, program.findPlan);
  const { shown, change, finish } = useEditing(planNode);
  const root = useRef<HTMLDivElement>(null);
  const [homeless, setHomeless] = useState<Problem[]>([]);
  const revealed = useStore(viewStore, (view) => view.revealed);

  useLayoutEffect(() => {
    const form = root.current;
    const found = problems.filter(({ at }) => form && !findField(form, at));
    setHomeless((earlier) => (earlier.length + found.length === 0 ? earlier : found));
  }, [problems]);

  useEffect(() => {
    const at = revealed?.at;
    if (revealed?.nodeId !== id || !at || answered.has(revealed)) return;
    // A frame later, because a closing popover gives the focus back to its button, and an entry may have to unfold.
    let stop: (() => void) | undefined;
    const frame = requestAnimationFrame(() => {
      answered.add(revealed);
      const notice = root.current?.querySelector<HTMLElement>(`[data-homeless="${CSS.escape(JSON.stringify(at))}"]`);
      const field = (root.current && findField(root.current, at)) ?? notice;
      stop = field ? focusField(field) : undefined;
    });
    return () => {
      cancelAnimationFrame(frame);
      stop?.();
    };
  }, [revealed, id]);

  return (
    <InspectedContext value={{ program, planNode: shown, node: shown.node, problems, change }}>
      <div
        ref={root}
        className="flex min-h-0 flex-1 flex-col"
        onBlur={finish}
        onKeyDownCapture={({ ctrlKey, metaKey }) => (ctrlKey || metaKey) && finishKeystroke()}
        onPaste={() => setTimeout(finish)}
      >
        <NodeHeader />
        {/* A reference that is still being chosen is not yet a mistake. */}
        <div className="relative min-h-0 flex-1 overflow-y-auto pb-8 [&_[data-at]:has([role=listbox])_.text-danger]:hidden">
          <Sections form={form}>
            {homeless.map((problem, index) => (
              <div key={index} tabIndex={-1} data-homeless={JSON.stringify(problem.at)}>
                <Notice tone={problem.warning ? 'warning' : 'danger'} className="text-sm">
                  <ProblemText homeless problem={problem} />
                </Notice>
              </div>
            ))}
          </Sections>
        </div>
      </div>
    </InspectedContext>
  );
}

function Sections({ form, children }: { form: ReturnType<typeof formOf>; children: ReactNode }): ReactNode {
  const { node, planNode } = useInspected();
  const { kind } = planNode;
  const tool = isTool(planNode);
  const named = tool && !kind?.offers;
  // A kind that declares its inputs offers them to the model one by one, so its schema is a detail.
  const ownParameters = named && !kind?.inputs;
  const foldedParameters = named && !ownParameters && (!kind?.borrowsInputs || node.tool?.parameters !== undefined);
  const block = 'flex flex-col gap-3.5 border-b p-3 empty:hidden';
  return (
    <>
      <div className={block}>
        {children}
        {named && <ToolIdentity />}
        {!form.undecided && tool && <ToolResult />}
        {ownParameters && <ToolParameters />}
      </div>
      <div className={block}>
        <ControlList controls={form.main} />
        {!form.undecided && (tool || node.tool?.approval) && <ToolApproval />}
      </div>
      {kind && !kind.inert && !form.undecided && (
        <>
          {kind.trigger && <AppTextsSection isChat={kind.trigger.by === 'chat'} />}
          <Section title={t('advanced')} defaultOpen={false}>
            <ControlList controls={form.advanced} />
            {foldedParameters && <ToolParameters />}
            {!kind.trigger && <RunningSettings />}
            <Description />
          </Section>
          {named && <ToolTrial />}
          {named && <ModelView />}
          <NodeRunSection nodeId={node.id} />
        </>
      )}
    </>
  );
}

function Description(): ReactNode {
  const at = ['description'];
  const { value, type } = useValueAt(at);
  return (
    <Row at={at} label={t('nodeDescription')} hint={t('nodeDescriptionHint')}>
      <TextArea value={toText(value)} onChange={(text) => type(text || undefined)} />
    </Row>
  );
}
