// The cards beside the timeline: jobs, sessions, agents, the trash and checkpoints.

import { post } from "./api.js";
import { button, byId, make, show, showRows, toast } from "./dom.js";
import { PagedList } from "./pages.js";
import { review } from "./review.js";
import { PERSON, badge, counted, duration, number, time } from "./words.js";

const SHOWN_SESSIONS = 3;

export const act = (name, body, news) => post(name, body).then(() => toast(news), (failure) => toast(failure.message));

function row(title, facts, action, { lead = null, tip = null, below = null } = {}) {
  const text = make("div.text", make("strong", { title: tip }, title), make("p.muted", facts), below);
  return make("li", lead, text, action);
}

export function showJobs(jobs) {
  byId("jobs-card").hidden = !jobs.length;
  const items = jobs.map((job) => ({ key: job.job_id, ...job, seconds: Math.floor(job.seconds ?? 0) })).reverse();
  show(byId("jobs"), items, ({ job_id: id, title, who, status, seconds, progress }) => {
    if (status === "queued") {
      const cancel = () => act("cancel-job", { job_id: id }, `Cancelled: ${title}`);
      return row(title, `${who} · waiting`, button("Cancel", cancel, { kind: "quiet", label: `Cancel ${title}` }));
    }
    const amount = progress?.total ? { value: progress.done, max: progress.total } : {};
    const share = amount.max && `${number(progress.done)} of ${number(progress.total)}`;
    const facts = [who, duration(seconds), share, progress?.message].filter(Boolean).join(" · ");
    return row(title, facts, null, { below: make("progress", { "aria-label": title, ...amount }) });
  });
}

let showsAllSessions = false;

export function showSessions(sessions) {
  const hidden = showsAllSessions ? 0 : Math.max(sessions.length - SHOWN_SESSIONS, 0);
  const items = sessions.slice(0, sessions.length - hidden).map((session) => ({ key: session.session, ...session }));
  const showAll = () => {
    showsAllSessions = true;
    showSessions(sessions);
  };
  showRows(
    byId("sessions"),
    hidden ? [...items, { key: "more", hidden }] : items,
    (item) => (item.hidden ? make("li", button(`${item.hidden} earlier…`, showAll, { kind: "link" })) : sessionRow(item)),
    "None yet. A session is a stretch of an agent's work that you can roll back in one go.",
  );
}

function sessionRow({ session, name, who, open, step_count: steps, has_work: hasWork }) {
  const task = { command: "rollback_agent_session", subject: session, title: "Roll back this session?", about: name };
  const options = { kind: open ? null : "quiet", label: `Roll back ${name}`, needsEditor: true };
  const action = hasWork && button("Roll back", () => review({ ...task, verb: "Roll back" }), options);
  const stage = open ? "open" : hasWork || !steps ? "ended" : "taken back";
  return row(name, `${who} · ${counted(steps, "step")} · ${stage}`, action);
}

export function showAgents({ agents, revoked, paused }, fromHistory) {
  const names = [...new Set([...agents, ...revoked, ...fromHistory])].filter((name) => name !== PERSON).sort();
  const items = names.map((name) => ({ key: name, isRevoked: revoked.includes(name), paused }));
  showRows(byId("agents"), items, agentRow, "No agent has connected yet.");
}

function agentRow({ key: name, isRevoked, paused }) {
  const [text, body, news] = isRevoked
    ? ["Allow", { allow: name }, `${name} is allowed again.`]
    : ["Revoke", { revoke: name }, `${name} is revoked.`];
  const action = button(text, () => act("control", body, news), { kind: "quiet", label: `${text} ${name}`, name: "access" });
  const standing = isRevoked ? make("span.refused", "Revoked") : paused ? "Paused" : "Allowed";
  return row(make("bdi", name), standing, action, { lead: badge(name) });
}

function restorable(name, command, title, facts, whenEmpty) {
  const render = (item) => {
    const restore = () => review({ command, subject: item.id, title, about: item.path ?? item.name, verb: "Restore" });
    const action = button("Restore", restore, { kind: "quiet", label: `Restore ${item.name}`, needsEditor: true });
    return row(item.name, facts(item), action, { tip: item.path ?? null });
  };
  return new PagedList(name, ({ rows }) => {
    showRows(byId(name), rows.map((item) => ({ key: item.id, ...item })), render, whenEmpty);
    return rows.length;
  });
}

export const trash = restorable(
  "trash",
  "restore_from_trash",
  "Restore from the trash?",
  ({ at }) => ["Deleted ", time(at)],
  "Empty. Assets that agents delete stay here for 30 days.",
);

export const checkpoints = restorable(
  "checkpoints",
  "restore_checkpoint",
  "Go back to this checkpoint?",
  ({ at, automatic }) => [automatic ? "Automatic · " : "", time(at)],
  "None yet. A checkpoint is a copy of the level to go back to.",
);
