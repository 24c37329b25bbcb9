// The timeline of steps, and its filters.

import { get } from "./api.js";
import { changeTable } from "./changes.js";
import { button, byId, make, show, showRows, toast } from "./dom.js";
import { PagedList } from "./pages.js";
import { review } from "./review.js";
import { badge, number, time, who } from "./words.js";

const MOST_CHANGES = 100;
const TYPING_MILLISECONDS = 200;

export class Timeline extends PagedList {
  #data = null;
  #expanded = new Map();

  /** `onLoad(data)` is told of each page, which also holds the sessions and the agents. */
  constructor(onLoad) {
    super("timeline", (data) => {
      this.#data = data;
      this.#showAgents(data.agents);
      this.#showSteps();
      onLoad(data);
      return data.steps.length;
    });
    const apply = () => this.filter({ agent: byId("agent").value, target: byId("target").value.trim() });
    let timer;
    byId("agent").addEventListener("change", apply);
    byId("target").addEventListener("input", () => {
      clearTimeout(timer);
      timer = setTimeout(apply, TYPING_MILLISECONDS);
    });
  }

  #showAgents(agents) {
    const chosen = byId("agent").value;
    const names = [...new Set(["", chosen, ...agents])].sort();
    show(byId("agent"), names.map((key) => ({ key })), ({ key }) => make("option", { value: key }, who(key) || "Everyone"));
    byId("agent").value = chosen;
  }

  #showSteps() {
    const rows = this.#data.steps.flatMap((step, index, all) => {
      const row = { key: step.step, ...step, ...this.#expanded.get(step.step) };
      if (index && all[index - 1].session === step.session) return [row];
      // The last step names the run, since new steps join it at the top.
      const end = all.findIndex((other, position) => position > index && other.session !== step.session);
      return [{ key: `run ${all.at(end < 0 ? -1 : end - 1).step}`, run: step.session_name ?? "" }, row];
    });
    const isFiltered = byId("agent").value || byId("target").value.trim();
    const whenEmpty = isFiltered
      ? "No step matches."
      : "Nothing yet. Each change that an agent makes appears here, and you can take it back.";
    showRows(byId("timeline"), rows, (row) => ("run" in row ? runHeading(row.run) : this.#step(row)), whenEmpty);
  }

  #step(step) {
    const title = `Revert step ${step.step}`;
    const revert = () =>
      review({ command: "revert_step", subject: step.step, title: `${title}?`, about: step.headline, verb: "Revert" });
    return make(
      "li.step",
      { "data-step": step.step, "data-state": step.state },
      badge(step.agent),
      make(
        "div.summary",
        make("h3", step.headline),
        step.state_name && make("span.tag", step.state_name),
        make("p.muted", { title: step.command }, make("bdi", step.who), " · ", time(step.at), ` · step ${step.step}`),
      ),
      step.can_revert && button("Revert", revert, { kind: "quiet", label: title, needsEditor: true }),
      changeTable(step.changes, step.headline),
      this.#more(step),
    );
  }

  #more({ step, unlisted }) {
    const isExpanded = this.#expanded.has(step);
    if (!isExpanded && !unlisted) return null;
    const toggle = async () => {
      if (!this.#expanded.delete(step)) await this.#expand(step);
      this.#showSteps();
    };
    return make(
      "p.more",
      isExpanded && unlisted > 0 && make("span.muted", `and ${number(unlisted)} more. `),
      button(isExpanded ? "Show fewer" : `${number(unlisted)} more…`, toggle, { kind: "link", name: "more" }),
    );
  }

  async #expand(step) {
    try {
      const [{ changes, unlisted }] = (await get("timeline", { cursor: step + 1, limit: 1, changes: MOST_CHANGES })).steps;
      this.#expanded.set(step, { changes, unlisted });
    } catch (failure) {
      toast(failure.message);
    }
  }
}

function runHeading(sessionName) {
  return make("li.run", sessionName ? ["Session: ", make("bdi", sessionName)] : "Outside a session");
}
