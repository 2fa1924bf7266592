import { Download, ExternalLink } from 'lucide-react';
import { useEffect, useMemo, useState, type ReactNode } from 'react';
import { packLink } from '../../../adapters/flow-file/link.ts';
import { toFailure, type Failure } from '../../../core/failure.ts';
import { Plan } from '../../../core/flow/plan.ts';
import { nodesOf } from '../../../core/flow/restore.ts';
import type { FlowFile } from '../../../core/flow/types.ts';
import { describeFailure } from '../../../i18n/messages.ts';
import { kinds } from '../../../nodes/kinds.ts';
import { credentialsOf, nodeResources } from '../../../nodes/resources.ts';
import { publicFields } from '../../../runtime/app.ts';
import { Button } from '../../../ui/controls/button.tsx';
import { Checkbox } from '../../../ui/controls/checkbox.tsx';
import { CopyButton } from '../../../ui/controls/copy-button.tsx';
import { Hint } from '../../../ui/controls/form-row.tsx';
import { Notice } from '../../../ui/notice.tsx';
import { Dialog } from '../../../ui/overlays/dialog.tsx';
import { Tabs } from '../../../ui/tabs.tsx';
import { exportBases } from '../../../workspace/knowledge/transfer.ts';
import { attempt } from '../../../workspace/notices.ts';
import { reviewFile } from '../../secrets/index.ts';
import { downloadFile, fileNameOf, withFiles } from '../transfer/export.ts';
import { HeldFiles } from '../transfer/held-files.tsx';
import { t as transfer } from '../transfer/messages.ts';
import { t } from './messages.ts';
import { waysOut } from './ways-out.ts';

const ways = ['link', 'server', 'site', 'curl', 'openai', 'mcp'] as const;

interface WaysProps {
  /** The published version with its subflows, without saved tests. */
  file: FlowFile;
  version: number;
  onClose: () => void;
}

/** Each way to hand a published flow to other people and programs, with the text to copy. */
export function WaysDialog({ file, version, onClose }: WaysProps): ReactNode {
  const [flow] = file.flows;
  const [way, setWay] = useState<(typeof ways)[number]>('link');
  const [withKnowledge, setWithKnowledge] = useState(false);
  const plan = useMemo(() => new Plan(flow, kinds), [flow]);
  const texts = useMemo(() => waysOut(file, fileNameOf(flow)), [file, flow]);
  const searches = nodesOf(file).some((node) => nodeResources(node).knowledgeBase !== undefined);
  const open = publicFields(plan);
  const closed = plan.fields.filter((field) => !open.includes(field)).map(({ name }) => name);
  const cannotChat = plan.startedBy !== 'chat' && !plan.fields.some(({ type }) => type === 'text');
  return (
    <Dialog
      title={t('waysTitle', { name: flow.name, version })}
      size="lg"
      onClose={onClose}
      footer={
        <>
          <Button
            className="mr-auto max-w-full"
            icon={Download}
            onClick={() => attempt(() => downloadFile(file, withKnowledge))}
          >
            <span className="truncate">{t('downloadFile', { file: fileNameOf(flow) })}</span>
          </Button>
          <Button variant="primary" data-autofocus onClick={() => onClose()}>
            {transfer('done')}
          </Button>
        </>
      }
    >
      <p className="text-muted">{t(plan.startedBy === 'flow' ? 'waysOfSubflow' : 'waysIntro')}</p>
      <HeldFiles flows={file.flows} />
      {searches && (
        <div>
          <Checkbox label={transfer('withKnowledge')} checked={withKnowledge} onChange={setWithKnowledge} />
          <Hint>{t('needsKnowledge')}</Hint>
        </div>
      )}
      <Tabs
        aria-label={t('ways')}
        className="shrink-0 rounded-lg border"
        value={way}
        onChange={setWay}
        tabs={ways.map((value) => ({ value, label: t(value) }))}
      >
        <div className="flex min-h-72 flex-col gap-2.5 p-3">
          <p>{t(`${way}Hint`)}</p>
          {way === 'link' ? (
            searches && !withKnowledge ? (
              <Notice tone="warning">{t('linkNeedsKnowledge')}</Notice>
            ) : (
              <AppLink file={file} withKnowledge={withKnowledge} />
            )
          ) : way === 'openai' && cannotChat ? (
            <Notice>{t('noMessageField')}</Notice>
          ) : (
            <Snippet label={t(way)} text={texts[way]} />
          )}
          {way === 'site' && (
            <>
              <p>{t('tagHint')}</p>
              <Snippet label={t('tag')} text={texts.tag} />
              {closed.length > 0 && <Notice>{t('closedFields', { names: closed.join(', ') })}</Notice>}
            </>
          )}
        </div>
      </Tabs>
    </Dialog>
  );
}

function Snippet({ label, text, oneLine }: { label: string; text: string; oneLine?: boolean }): ReactNode {
  return (
    <div role="group" aria-label={label} className="flex items-start gap-1 rounded-lg bg-subtle p-1.5 pl-3">
      <pre
        className={`min-w-0 flex-1 py-0.5 font-mono text-sm leading-5 ${oneLine ? 'truncate select-all' : 'wrap-anywhere whitespace-pre-wrap'}`}
      >
        {text}
      </pre>
      <CopyButton text={text} />
    </div>
  );
}

/** Undefined if the flow seems to hold a secret, unless the user is asked and goes on. */
async function appLinkTo(file: FlowFile, withKnowledge: boolean, mayAsk: boolean): Promise<string | undefined> {
  const whole = { ...file, knowledge: withKnowledge ? await exportBases(file) : undefined };
  const reviewed = await reviewFile(
    whole,
    'link',
    mayAsk ? undefined : async (places) => (places.length === 0 ? [] : undefined),
  );
  return reviewed && `${new URL('app.html', document.baseURI).href}#app=${await packLink(await withFiles(reviewed))}`;
}

function AppLink({ file, withKnowledge }: { file: FlowFile; withKnowledge: boolean }): ReactNode {
  const [made, setMade] = useState<{ link: string | Failure | undefined }>();
  const [reviews, setReviews] = useState(0);
  useEffect(() => {
    void appLinkTo(file, withKnowledge, reviews > 0)
      .catch(toFailure)
      .then((link) => setMade({ link }));
  }, [file, withKnowledge, reviews]);
  if (!made) return null;
  const { link } = made;
  if (typeof link === 'object') return <Notice tone="warning">{describeFailure(link)}</Notice>;
  if (!link)
    return (
      <Notice tone="warning" action={<Button onClick={() => setReviews(reviews + 1)}>{t('review')}</Button>}>
        {t('mayHoldSecret')}
      </Notice>
    );
  const credentials = [...new Set(nodesOf(file).flatMap(credentialsOf))].join(', ');
  const isLocal = /^(localhost|127\.|\[::1\])/.test(location.hostname);
  return (
    <>
      <Snippet oneLine label={t('link')} text={link} />
      <a href={link} target="_blank" rel="noreferrer" data-variant="secondary" className="button self-start">
        <ExternalLink />
        {t('openApp')}
      </a>
      <Hint>{t('linkHolds')}</Hint>
      {credentials && <Notice>{t('ownCredentials', { names: credentials })}</Notice>}
      {isLocal && <Notice>{t('localLink')}</Notice>}
    </>
  );
}
