// Usage: node session.mjs EXECUTABLE PROJECT
// Runs a session and its rollback through the official TypeScript client, and prints the mock editor's dumps.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { createInterface } from "node:readline";

import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";

const [executable, project] = process.argv.slice(2);

const editor = spawn(executable, ["mock", "--project", project], { stdio: ["pipe", "pipe", "inherit"] });
const lines = createInterface({ input: editor.stdout })[Symbol.asyncIterator]();
const nextAnswer = async () => JSON.parse((await lines.next()).value);

async function dump() {
  editor.stdin.write('{"do": "dump"}\n');
  return (await nextAnswer()).result.state;
}

const client = new Client({ name: "typescript-sdk", version: "1.0.0" });

async function call(name, args = {}) {
  const result = await client.callTool({ name, arguments: args });
  const envelope = JSON.parse(result.content[0].text);
  assert.deepEqual(result.structuredContent, envelope);
  assert.equal(result.isError, !envelope.ok);
  return envelope;
}

async function ok(name, args) {
  const envelope = await call(name, args);
  assert.ok(envelope.ok, JSON.stringify(envelope.error));
  return envelope.data;
}

try {
  assert.equal((await nextAnswer()).ready, true);
  const env = { UE_AGENT_HOME: process.env.UE_AGENT_HOME };
  await client.connect(new StdioClientTransport({ command: executable, args: ["serve", "--project", project], env }));
  assert.ok((await client.listTools()).tools.some((tool) => tool.name === "rollback_agent_session"));

  const before = await dump();
  await ok("begin_agent_session", { name: "From TypeScript" });
  await ok("spawn_actor", { source: "/Engine/BasicShapes/Cube", label: "Plinth", location: [100, 0, 50] });
  await ok("create_material_instance", { asset_path: "/Game/Props/MI_Plinth", parent: "/Game/Props/M_Crate" });
  await ok("set_properties", { targets: ["Lamp"], values: { "light_component.intensity": 42 } });
  await ok("delete_actors", { actors: ["Crate"] });
  const refusal = (await call("spawn_actor", { sourec: "PointLight" })).error.code;
  const agents = (await ok("get_undo_history")).steps.map((step) => step.agent);
  const during = await dump();
  const { verdict } = await ok("rollback_agent_session");
  console.log(JSON.stringify({ before, during, after: await dump(), verdict, refusal, agents }));
} finally {
  await client.close();
  editor.stdin.end();
}
