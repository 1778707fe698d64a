// The step of the course that the student is on: see linreg_app/lessons/course/guide.py.
import { element, setText } from "./dom.js";
import { linkTo } from "./frame.js";

const GOALS = { open: "Goal: not yet", met: "✓ Goal met" };
const LABELS = ".slider > span, :is(.tabs, .buttons, .player, .chips, .form) button, .chart .title, .grid caption";

// Marks what the step names. The style sheet rings it, and on a phone puts it first.
function pointAt(stage, names) {
  const labels = [...stage.querySelectorAll(LABELS)].filter((node) => names.includes(node.textContent));
  const shown = labels.map((node) => node.closest("button, .slider, .chart, .grid"));
  for (const node of stage.querySelectorAll(".shown")) node.classList.toggle("shown", shown.includes(node));
  for (const node of shown.filter((node) => !node.matches(".shown")).reverse()) {
    node.classList.add("shown");
    // On a phone, chips and tabs are rows that scroll.
    const row = node.closest(".chips, .tabs, .buttons");
    row?.scrollBy(node.getBoundingClientRect().left - row.getBoundingClientRect().left - 8, 0);
  }
}

export default function (outbox) {
  const root = element("section", "guide", null, { "aria-label": "The course" });
  const heading = element("p", "heading", root);
  const [title, count] = ["title", "count"].map((name) => element("span", name, heading));
  const text = element("p", "text", root, { "aria-live": "polite" });
  const actions = element("div", "actions", root);
  const goal = element("p", "goal", actions, { "aria-live": "polite" });
  const links = { back: element("a", "", actions), forward: element("a", "", actions) };
  const leave = element("button", "leave", root, { "aria-label": "Leave the course", title: "Leave the course" });
  Object.assign(leave, { textContent: "×", onclick: () => outbox.post({ kind: "leave", target: "guide" }) });
  let stage;
  return {
    root,
    close: () => pointAt(stage, []),
    update(message) {
      setText(title, message.heading);
      setText(count, message.count);
      setText(text, message.text);
      setText(goal, GOALS[message.goal] ?? "");
      root.dataset.goal = message.goal;
      root.classList.toggle("step", Boolean(message.count));
      stage = root.closest(".stage");
      // Once the rest of the stage has been drawn.
      queueMicrotask(() => pointAt(stage, message.shows));
      for (const [name, anchor] of Object.entries(links)) {
        anchor.hidden = !message[name];
        if (message[name]) linkTo(anchor, ...message[name]);
      }
      // Next is always there, and stands out once there is nothing left to do.
      links.forward.classList.toggle("primary", message.goal !== "open");
    },
  };
}
