// Requests that wait for the person's answer.

import { post } from "./api.js";
import { button, byId, make, setOff, setText, show, toast } from "./dom.js";
import { counted, time } from "./words.js";

// A request that appears or moves under the pointer must not take a click that was meant for something else.
const SETTLE_MILLISECONDS = 700;
let settling, settledAt;

export function showApprovals(approvals) {
  const list = byId("approvals");
  byId("waiting").hidden = !approvals.length;
  setText(byId("waiting"), `${counted(approvals.length, "request")} waiting`);
  const hasChanged = show(list, approvals.map((request) => ({ key: request.token, ...request })), card);
  if (!hasChanged && list.offsetTop === settledAt) return;
  settledAt = list.offsetTop;
  const setAllOff = (off) => list.querySelectorAll("button").forEach((each) => setOff(each, off));
  setAllOff(true);
  clearTimeout(settling);
  settling = setTimeout(setAllOff, SETTLE_MILLISECONDS, false);
}

// The header stays in view, while the requests scroll out of it.
byId("waiting").addEventListener("click", () => {
  scrollTo(0, 0);
  byId("approvals").focus();
});

function card({ token, who, action, loss, expires_at: expiresAt, can_allow_for_session: canAllow }) {
  const answer = (approved, forSession, news) => async () => {
    try {
      await post("answer", { token, approved, for_session: forSession });
      toast(news);
    } catch (failure) {
      toast(failure.message);
    }
  };
  return make(
    "article.approval",
    { "data-token": token },
    make("h2", make("bdi", who), ` asks for your approval: ${action.toLowerCase()}`),
    make(loss.includes("\n") ? "pre.loss" : "p.loss", loss),
    make(
      "footer",
      make("p.muted", "Nothing happens unless you approve. The request expires at ", time(expiresAt * 1000), "."),
      make(
        "div",
        button("Deny", answer(false, false, `Denied. ${who} may not do it.`)),
        canAllow && button("Allow for this session", answer(true, true, `${who} may run scripts for this session.`)),
        button("Approve", answer(true, false, `Approved. ${who} may do it once.`), { kind: "danger" }),
      ),
    ),
  );
}
