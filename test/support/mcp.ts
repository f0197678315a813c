import { onTestFinished } from 'vitest';
import { connectMcp } from '../../bench/lib/mcp-client.ts';

export async function startMcp(project, ...args) {
  const mcp = await connectMcp(project.folder, args, project.env);
  onTestFinished(() => mcp.client.close());
  return mcp;
}
