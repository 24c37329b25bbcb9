// Counts, times and names as a person reads them.

import { make } from "./dom.js";

const clock = new Intl.DateTimeFormat(undefined, { timeStyle: "short" });
const calendar = new Intl.DateTimeFormat(undefined, { month: "short", day: "numeric" });
const full = new Intl.DateTimeFormat(undefined, { dateStyle: "full", timeStyle: "medium" });

export const PERSON = "person";
export const number = (count) => count.toLocaleString("en");
export const counted = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;
export const who = (agent) => (agent === PERSON ? "You" : agent);

export function duration(seconds) {
  const whole = Math.floor(seconds);
  return whole < 60 ? `${whole} s` : `${Math.floor(whole / 60)} min ${whole % 60} s`;
}

export function time(at) {
  const date = new Date(at);
  const day = date.toDateString() === new Date().toDateString() ? "" : `${calendar.format(date)}, `;
  return make("time", { datetime: date.toISOString(), title: full.format(date) }, day + clock.format(date));
}

/** An agent's initial, in a colour that follows from its name. */
export function badge(agent) {
  const letters = [...who(agent).trim()];
  const element = make(agent === PERSON ? "span.badge.own" : "span.badge", { "aria-hidden": true }, letters[0]);
  element.style.setProperty("--hue", letters.reduce((sum, letter) => (sum * 31 + letter.codePointAt(0)) % 360, 0));
  return element;
}
