// The dialog in which the person sees what taking work back will do, does it, and sees what it did.

import { post } from "./api.js";
import { changeTable } from "./changes.js";
import { byId, isOff, make, setOff, toast } from "./dom.js";
import { counted, number } from "./words.js";

const dialog = byId("review");
const go = byId("review-go");
const close = byId("review-close");
const CHANGED =
  "The project changed after the last preview, so nothing was done. Here is a new one. " +
  "If agents are still at work, pause them first.";
const MOST_UNFOLDED_CHANGES = 12;
const DONE = { Revert: "Reverted", "Roll back": "Rolled back", Restore: "Restored" };

/** What the dialog is about now. An answer that comes for an earlier one is dropped. */
let current = null;

/** `task` has the `command` and its `subject`, and the words: `title`, `about` and `verb`. */
export function review(task) {
  current = { ...task, includeOwn: false, preview: null };
  byId("review-title").textContent = task.title;
  close.textContent = "Cancel";
  go.textContent = task.verb;
  go.hidden = false;
  dialog.showModal();
  preview(current);
}

const request = ({ command, subject, includeOwn }) => ({ command, subject, include_user_edits: includeOwn });

function setBody(...parts) {
  byId("review-body").replaceChildren(...parts.flat().filter(Boolean));
}

async function preview(task, warning) {
  const asked = (task.asked = request(task));
  const isWanted = () => task === current && asked === task.asked;
  setOff(go, true);
  if (!task.preview) setBody(make("p.muted", "Working out what would change…"));
  try {
    const report = await post("preview", asked);
    if (!isWanted()) return;
    task.preview = report;
    const isEmpty = report.does_nothing;
    const offersChoice = task.command === "rollback_agent_session" && (report.has_own_work || task.includeOwn);
    const hadFocus = document.activeElement.id === "include-own";
    setBody(
      warning && make("p.notice.warning", warning),
      make("p.lead", task.about),
      report.loss && make("p.notice.danger", report.loss),
      make("p.muted", isEmpty ? "There is nothing that can be taken back." : outlook(task, report)),
      details(report, offersChoice && ownWorkChoice(task)),
    );
    if (hadFocus) byId("include-own")?.focus();
    go.className = report.loss || task.includeOwn ? "danger" : "primary";
    setOff(go, isEmpty);
  } catch (failure) {
    if (isWanted()) showFailure(failure);
  }
}

function outlook(task, report) {
  const steps = task.command === "rollback_agent_session" ? `This takes back ${counted(report.steps, "step")}. ` : "";
  return `${steps}Nothing has changed yet.`;
}

function details({ changes, unlisted, sections, notes }, choice = null) {
  const section = ({ heading, attention, lines }) =>
    make(
      attention ? "section.notice.warning" : "section",
      make("h3", heading),
      make("ul", lines.map((line) => make("li", line))),
    );
  return [
    ...sections.filter(({ attention }) => attention).map(section),
    choice,
    ...sections.filter(({ attention }) => !attention).map(section),
    changes.length > 0 &&
      make(
        "details",
        { open: changes.length <= MOST_UNFOLDED_CHANGES },
        make("summary", counted(changes.length + unlisted, "change")),
        changeTable(changes),
        unlisted > 0 && make("p.muted", `and ${number(unlisted)} more`),
      ),
    ...notes.map((note) => make("p.muted", note)),
  ];
}

function ownWorkChoice(task) {
  const onchange = (event) => {
    task.includeOwn = event.target.checked;
    preview(task);
  };
  const box = make("input", { id: "include-own", type: "checkbox", checked: task.includeOwn, onchange });
  return make("label.choice", box, "Also overwrite my own changes to what the session touched");
}

function showFailure({ message, hint, madeNoChanges }) {
  const outcome = madeNoChanges ? "Nothing was changed." : "Some of it may have been done: look at the timeline.";
  setBody(make("p.notice.danger", message), hint && make("p", hint), make("p.muted", outcome));
  end();
}

function end() {
  go.hidden = true;
  close.textContent = "Close";
  close.focus();
}

async function carryOut(task) {
  const { revision, loss } = task.preview;
  setOff(go, true);
  setBody(make("p", "Working… It goes on if you close this."), make("progress", { "aria-label": "Working" }));
  close.textContent = "Close";
  let report;
  try {
    report = await post("take-back", { ...request(task), revision, loss });
  } catch (failure) {
    if (task !== current || !dialog.open) return toast(`${task.verb} failed. ${failure.message}`);
    close.textContent = "Cancel";
    return failure.code === "revision_conflict" ? preview(task, CHANGED) : showFailure(failure);
  }
  const done = `${DONE[task.verb]}: ${task.about}`;
  if (!report.sections.some(({ attention }) => attention)) {
    if (task === current) dialog.close();
    return toast(done);
  }
  current = task;
  byId("review-title").textContent = `${DONE[task.verb]}, with something to know`;
  setBody(make("p.lead", task.about), details(report));
  if (!dialog.open) dialog.showModal();
  end();
}

go.addEventListener("click", () => isOff(go) || carryOut(current));
close.addEventListener("click", () => dialog.close());
