// Follows the editor, and hands each part of the page its share of the news.

import { get, takeKey } from "./api.js";
import { showApprovals } from "./approvals.js";
import { byId, make, setEditorIsFree, setText, show } from "./dom.js";
import { act, checkpoints, showAgents, showJobs, showSessions, trash } from "./sidebar.js";
import { Timeline } from "./timeline.js";

const POLL_MILLISECONDS = 1000;
// A tab in the background only keeps the count of requests in its title.
const HIDDEN_POLL_MILLISECONDS = 4000;
const TAKES_COMMANDS = ["idle", "running_command"];
const REOPEN = "Open the panel again from the editor's Tools menu, or run “ue-agent-mcp panel”.";
const PAUSED = "Agents are paused. They can look, but change nothing until you resume them.";

let status = null;
let agentsInHistory = [];
let timer;
let latestPoll = 0;

const timeline = new Timeline(({ sessions, agents }) => {
  agentsInHistory = agents;
  showSessions(sessions);
  showAgents(status, agentsInHistory);
});
const lists = [timeline, trash, checkpoints];

function showState(state, name, notices) {
  byId("state").dataset.state = state;
  setText(byId("state"), name);
  show(byId("notices"), notices.filter(Boolean), ({ key, text }) => make(`p.notice.${key}`, text));
}

function showStatus() {
  const { project, state, advice, paused, approvals } = status;
  const isFree = TAKES_COMMANDS.includes(state);
  document.title = `${approvals.length ? `(${approvals.length}) ` : ""}${project} · Agent panel`;
  setText(byId("project"), project);
  showState(state, status.state_name, [
    advice && { key: state === "offline" ? "plain" : "warning", text: advice },
    paused && { key: "paused", text: PAUSED },
  ]);
  setText(byId("pause"), paused ? "Resume agents" : "Pause agents");
  byId("pause").className = paused ? "primary" : "";
  byId("pause").hidden = byId("columns").hidden = false;
  setEditorIsFree(isFree);
  showApprovals(approvals);
  showJobs(status.jobs);
  showAgents(status, agentsInHistory);
  for (const list of lists) list.follow(status.marks[list.name], isFree && !document.hidden);
}

function showFailure({ code, message }) {
  const [name, text] = {
    no_key: ["Locked", `This page does not have the panel's key. ${REOPEN}`],
    no_panel: ["Panel stopped", `The panel's program has stopped. ${REOPEN}`],
  }[code] ?? ["Cannot reach the editor", message];
  document.title = "Agent panel";
  showState("offline", name, [{ key: "plain", text }]);
  byId("pause").hidden = byId("columns").hidden = true;
  showApprovals([]);
}

async function poll() {
  clearTimeout(timer);
  const own = ++latestPoll;
  const answer = await get("status").catch((failure) => failure);
  if (own !== latestPoll) return;
  timer = setTimeout(poll, document.hidden ? HIDDEN_POLL_MILLISECONDS : POLL_MILLISECONDS);
  if (answer instanceof Error) return showFailure(answer);
  status = answer;
  showStatus();
}

function start() {
  takeKey();
  poll();
}

byId("pause").addEventListener("click", () =>
  act("control", { paused: !status.paused }, status.paused ? "Agents can edit again." : "Agents are paused."),
);
addEventListener("keydown", (event) => {
  if (event.key !== "/" || event.target.closest("input, select, dialog")) return;
  event.preventDefault();
  byId("target").focus();
});
addEventListener("acted", poll);
addEventListener("hashchange", start);
document.addEventListener("visibilitychange", poll);
byId("sessions").append(make("li.empty", "This loads once the editor is ready."));
start();
