import { DeskhandError } from '../../core/errors.ts';
import type { RoleConfig } from '../../language/models-config.ts';

export function cannotSee({ model, position }: RoleConfig): DeskhandError {
  const remedy = 'Choose a vision model, and give a GGUF file its projector.';
  return new DeskhandError('MODEL_UNSUITABLE', `${model} cannot see images. ${remedy}`, position);
}

export function onlyThinks({ model, position }: RoleConfig): DeskhandError {
  const remedy = 'Choose its "instruct" build, or switch thinking off in its server.';
  return new DeskhandError('MODEL_UNSUITABLE', `${model} only thought, and gave no answer. ${remedy}`, position);
}

export function overflows({ model, position }: RoleConfig, remedy: string): DeskhandError {
  return new DeskhandError('MODEL_UNSUITABLE', `The prompt does not fit the context of ${model}. ${remedy}`, position);
}

/** What a server's error says about the model, in the words of Ollama, llama-server or LM Studio. */
export function unsuitableFor(config: RoleConfig, error: string): DeskhandError | undefined {
  if (
    /image input is not supported|not support (images|vision|multimodal)|missing data required for image/i.test(error)
  )
    return cannotSee(config);
  if (!/(exceeds?|longer than|greater than|overflows?)\b.{0,40}context/i.test(error)) return undefined;
  const more = config.api === 'openai' ? 'Give its server a context of 8192 tokens, lower' : 'Lower';
  return overflows(config, `${more} "maxWidth", or shorten the goal and the playbook's notes.`);
}
