// Building the page. Text only ever becomes text nodes, and the CSP refuses markup from strings.

export const byId = (id) => document.getElementById(id);

/** `make("p.muted", {title: "…"}, "text", child)`. Attributes and children that are null or false are left out. */
export function make(selector, ...rest) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag);
  element.classList.add(...classes);
  const attributes = rest[0]?.constructor === Object ? rest.shift() : {};
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (value !== null && value !== false) element.setAttribute(name, value);
  }
  element.append(...rest.flat().filter((child) => child || child === 0));
  return element;
}

/** One that is `off` keeps its place in the tab order, so the focus is not lost when the editor gets busy. */
export function button(text, onClick, { kind, label = null, off = false, needsEditor = false, name = text } = {}) {
  const attributes = { type: "button", "aria-label": label, "data-name": name, "data-needs-editor": needsEditor };
  const element = make(kind ? `button.${kind}` : "button", attributes, text);
  setOff(element, off || (needsEditor && !editorIsFree));
  element.addEventListener("click", () => isOff(element) || onClick(element));
  return element;
}

export const isOff = (element) => element.getAttribute("aria-disabled") === "true";
export const setOff = (element, off) => element.setAttribute("aria-disabled", off);

let editorIsFree = false;

export function setEditorIsFree(free) {
  if (free === editorIsFree) return;
  editorIsFree = free;
  for (const element of document.querySelectorAll("[data-needs-editor]")) setOff(element, !free);
}

export function setText(element, text) {
  // Setting the same text again would make a screen reader repeat it.
  if (element.textContent !== text) element.textContent = text;
}

const shown = new WeakMap();

/**
 * Makes `list` show `items`, each with a `key`. An item that has not changed keeps its element, so that a refresh
 * takes neither the focus nor selected text. Returns whether anything changed.
 */
export function show(list, items, render) {
  const focused = list.contains(document.activeElement) ? document.activeElement : null;
  const old = new Map([...list.children].map((element) => [shown.get(element)?.json, element]));
  const focusedKey = shown.get([...list.children].find((element) => element.contains(focused)))?.key;
  const elements = items.map((item) => {
    const json = JSON.stringify(item);
    const element = old.get(json) ?? render(item);
    shown.set(element, { key: item.key, json });
    return element;
  });
  const gone = [...list.children].filter((element) => !elements.includes(element));
  gone.forEach((element) => element.remove());
  let changed = gone.length > 0;
  elements.forEach((element, index) => {
    if (list.children[index] === element) return;
    list.insertBefore(element, list.children[index] ?? null);
    changed = true;
  });
  if (focused && document.activeElement !== focused) {
    const row = elements.find((element) => shown.get(element).key === focusedKey);
    const buttons = [...(row?.querySelectorAll("button") ?? [])];
    const heading = list.closest("section")?.querySelector("h2[tabindex]") ?? byId("timeline-heading");
    (buttons.find((each) => each.dataset.name === focused.dataset.name) ?? heading).focus({ preventScroll: true });
  }
  return changed;
}

/** Shows rows, or a sentence in their place. */
export function showRows(list, items, render, whenEmpty) {
  const rows = items.length ? items : [{ key: "", whenEmpty }];
  show(list, rows, (item) => (item.whenEmpty ? make("li.empty", item.whenEmpty) : render(item)));
}

let toastTimer;

export function toast(text) {
  byId("toast").textContent = text;
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => byId("toast").replaceChildren(), 6000);
}
