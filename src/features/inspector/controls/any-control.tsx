import { Fragment, type ComponentType, type ReactNode } from 'react';
import type { Control, Controls } from '../../../nodes/settings.ts';
import { commitNode } from '../../../workspace/commit.ts';
import { SettingSecrets } from '../../secrets/index.ts';
import { useInspected } from '../inspected.ts';
import { ChoiceControl, CodeControl, NumberControl, SwitchControl, TextControl } from './basic.tsx';
import { BranchesControl } from './branches.tsx';
import { FieldsControl } from './fields.tsx';
import { InputControl, InputsControl } from './inputs.tsx';
import { PairsControl } from './pairs.tsx';
import { KnowledgeBaseControl, ModelControl } from './pickers.tsx';
import { SchemaControl } from './schema.tsx';
import { CredentialControl, LocalServerControl, ServerToolsControl, UrlControl } from './server.tsx';
import { SubflowControl } from './subflow.tsx';
import { UsesControl } from './uses.tsx';

const components: { [Type in keyof Controls]: ComponentType<{ control: Control<Type> }> } = {
  text: TextControl,
  json: TextControl,
  code: CodeControl,
  number: NumberControl,
  switch: SwitchControl,
  choice: ChoiceControl,
  pairs: PairsControl,
  fields: FieldsControl,
  schema: SchemaControl,
  branches: BranchesControl,
  input: InputControl,
  inputs: InputsControl,
  uses: UsesControl,
  model: ModelControl,
  url: UrlControl,
  credential: CredentialControl,
  knowledgeBase: KnowledgeBaseControl,
  subflow: SubflowControl,
  localServer: LocalServerControl,
  serverTools: ServerToolsControl,
};

export function ControlList({ controls }: { controls: Control[] }): ReactNode {
  const { node } = useInspected();
  return controls.map((control) => {
    const Component = components[control.type] as ComponentType<{ control: Control }>;
    return (
      <Fragment key={`${control.type} ${control.label}`}>
        <Component control={control} />
        <SettingSecrets node={node} control={control} onChange={commitNode} />
      </Fragment>
    );
  });
}
