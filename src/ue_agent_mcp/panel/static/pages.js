// A list that the editor gives a page at a time. Only one page is ever on screen, however long the list.

import { get } from "./api.js";
import { button, byId, make, show, showRows } from "./dom.js";
import { number } from "./words.js";

export class PagedList {
  #cursors = [""];
  #filters = {};
  #wantedMark = null;
  #loaded = null;
  #isLoading = false;
  #canLoad = false;
  #restsUntil = 0;

  /** `name` is the route and the element's id. `render(data)` shows a page, and returns how many rows it has. */
  constructor(name, render) {
    this.name = name;
    this.render = render;
  }

  /** Asks the editor only if the list has changed since it was loaded, which `mark` tells. */
  follow(mark, canLoad) {
    this.#wantedMark = mark;
    this.#canLoad = canLoad;
    this.#load();
  }

  filter(filters) {
    this.#filters = filters;
    this.#go([""]);
  }

  #go(cursors) {
    this.#cursors = cursors;
    this.#load();
  }

  get #query() {
    return { ...this.#filters, cursor: this.#cursors.at(-1) };
  }

  async #load() {
    const query = JSON.stringify(this.#query);
    const mark = this.#wantedMark;
    const isOtherPage = this.#loaded?.query !== query;
    byId(this.name).setAttribute("aria-busy", isOtherPage);
    if (!this.#canLoad && !this.#loaded) this.#say("This loads once the editor is ready.");
    if (this.#isLoading || !this.#canLoad) return;
    if (!isOtherPage && (this.#loaded.mark === mark || performance.now() < this.#restsUntil)) return;
    this.#isLoading = true;
    let data;
    try {
      data = await get(this.name, this.#query);
    } catch (failure) {
      // The next status tries again, and says what is wrong with the editor.
      if (!this.#loaded) this.#say(failure.message);
      return;
    } finally {
      this.#isLoading = false;
    }
    if (query !== JSON.stringify(this.#query)) return this.#load();
    this.#loaded = { query, mark };
    this.#restsUntil = performance.now() + (data.rest_seconds ?? 0) * 1000;
    byId(this.name).setAttribute("aria-busy", false);
    const count = this.render(data);
    if (!count && this.#cursors.length > 1) return this.#go(this.#cursors.slice(0, -1));
    this.#showPages(data, count);
    if (isOtherPage && byId(this.name).getBoundingClientRect().top < 0) byId(this.name).parentElement.scrollIntoView();
  }

  #say(text) {
    showRows(byId(this.name), [], null, text);
  }

  #showPages({ total, newer, next_cursor: next }, count) {
    const first = newer ?? Number(this.#cursors.at(-1));
    const place = `${number(first + 1)}–${number(first + count)} of ${number(total)}`;
    const depth = this.#cursors.length - 1;
    show(byId(`${this.name}-pages`), depth || next ? [{ key: "pages", place, depth, next }] : [], () =>
      make(
        "div",
        make("span.muted", place),
        depth > 1 && button("Newest", () => this.#go([""]), { kind: "quiet" }),
        button("Newer", () => this.#go(this.#cursors.slice(0, depth)), { kind: "quiet", off: !depth }),
        button("Older", () => this.#go([...this.#cursors.slice(0, depth + 1), next]), { kind: "quiet", off: !next }),
      ),
    );
  }
}
