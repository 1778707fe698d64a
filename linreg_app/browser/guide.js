// The step of the course that the student is on: see linreg_app/lessons/course/guide.py.
import { element, setText } from "./dom.js";
import { linkTo } from "./frame.js";

const GOALS = { open: "Goal: not yet", met: "✓ Goal met" };

export default function (outbox) {
  const root = element("section", "guide", null, { "aria-label": "The course" });
  const heading = element("p", "heading", root);
  const text = element("p", "text", root, { "aria-live": "polite" });
  const actions = element("div", "actions", root);
  const goal = element("p", "goal", actions, { "aria-live": "polite" });
  const links = { back: element("a", "", actions), forward: element("a", "", actions) };
  const leave = element("button", "leave", root, { "aria-label": "Leave the course", title: "Leave the course" });
  Object.assign(leave, { textContent: "×", onclick: () => outbox.post({ kind: "leave", target: "guide" }) });
  return {
    root,
    update(message) {
      setText(heading, message.heading);
      setText(text, message.text);
      setText(goal, GOALS[message.goal] ?? "");
      root.dataset.goal = message.goal;
      root.classList.toggle("step", message.is_step);
      for (const [name, anchor] of Object.entries(links)) {
        anchor.hidden = !message[name];
        if (message[name]) linkTo(anchor, ...message[name]);
      }
      // Next is always there, and stands out once there is nothing left to do.
      links.forward.classList.toggle("primary", message.goal !== "open");
    },
  };
}
