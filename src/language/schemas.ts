import { desktopShape } from './desktop-config.ts';
import { modelsShape } from './models-config.ts';
import { playbookShape } from './playbook.ts';
import type { JsonSchema } from './shapes.ts';
import { stepShape } from './step.ts';
import { suiteShape } from './suite.ts';
import { workflowsShape } from './workflows.ts';

const $schema = 'http://json-schema.org/draft-07/schema#';
const definitions = { step: stepShape.schema };

/** For editors. The build writes them to schemas/. */
export const SCHEMAS: Record<string, JsonSchema> = {
  suite: { $schema, title: 'Deskhand suite', ...suiteShape.schema, definitions },
  playbook: { $schema, title: 'Deskhand playbook', ...playbookShape.schema, definitions },
  workflows: { $schema, title: 'Deskhand workflows', ...workflowsShape.schema, definitions },
  models: { $schema, title: 'Deskhand models', ...modelsShape.schema },
  desktop: { $schema, title: 'Deskhand desktop', ...desktopShape.schema },
};
