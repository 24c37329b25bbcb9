// A table of changes, with each value before and after.

import { make } from "./dom.js";

function value(kind, { text, swatch }) {
  const chip = swatch && make("span.swatch");
  if (chip) chip.style.backgroundColor = swatch;
  return make(`span.value.${kind}`, chip, text);
}

function row(change, withTarget) {
  const name = make(
    "dt",
    { title: change.path },
    withTarget && make("span.target", change.target),
    withTarget && change.property && " · ",
    change.property,
  );
  const arrow = make("span.arrow", { role: "img", "aria-label": "becomes" }, "→");
  const what = change.property ? [value("before", change.before), arrow, value("after", change.after)] : change.note;
  return make(withTarget || change.property ? "div" : "div.bare", name, make("dd", what));
}

/** A target that the `headline` has named already is not repeated. */
export function changeTable(changes, headline = "") {
  const isNamed = changes.every(({ target }) => target === changes[0].target && headline.includes(` ${target}`));
  return changes.length > 0 && make("dl.changes", changes.map((change) => row(change, !isNamed)));
}
