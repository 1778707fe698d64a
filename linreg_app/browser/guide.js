// The step of the course that the student is on: see linreg_app/lessons/course/guide.py.
import { element, setText } from "./dom.js";
import { linkTo } from "./frame.js";

const GOALS = { open: "Goal: not yet", met: "✓ Goal met" };
const LABELS = ".slider > span, :is(.tabs, .buttons, .player, .chips, .form) button, .chart .title, .grid caption";

// Marks what the step names. The style sheet rings it, and on a phone puts it first.
function pointAt(stage, { shows = [], is_step: isStep = false }) {
  // A table's title may go on to a warning.
  const isNamed = ({ textContent }) => [textContent, textContent.split(". ")[0]].some((text) => shows.includes(text));
  const labels = [...stage.querySelectorAll(LABELS)].filter(isNamed);
  const shown = labels.map((node) => node.closest("button, .slider, .chart, .grid"));
  const rows = shown.map((node) => node.closest(".chips, .tabs, .buttons, .player, .panels"));
  for (const node of stage.querySelectorAll(".shown, .showing")) {
    node.classList.toggle("shown", shown.includes(node));
    node.classList.toggle("showing", rows.includes(node));
  }
  // On a phone, a row scrolls to the first that is named.
  if (shown.length && !shown[0].matches(".shown")) {
    rows[0]?.scrollBy(shown[0].getBoundingClientRect().left - rows[0].getBoundingClientRect().left - 8, 0);
  }
  for (const node of shown) node.classList.toggle("shown", true);
  for (const row of rows) row?.classList.toggle("showing", true);
  stage.classList.toggle("guided", isStep);
  stage.classList.toggle("pointing", shown.length > 0);
  stage.classList.toggle("pointing-at-panel", rows.some((row) => row?.matches(".panels")));
  stage.closest(".stHorizontalBlock")?.toggleAttribute("data-guided", isStep);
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
    close: () => pointAt(stage, {}),
    update(message) {
      stage = root.closest(".stage");
      // A menu that the last step had the student open would push this one's chart down.
      if (count.textContent !== message.count) stage.querySelector(".chips [aria-expanded=true]")?.click();
      setText(title, message.heading);
      setText(count, message.count);
      setText(text, message.text);
      setText(goal, GOALS[message.goal] ?? "");
      root.dataset.goal = message.goal;
      root.classList.toggle("step", message.is_step);
      // Once the rest of the stage has been drawn.
      queueMicrotask(() => pointAt(stage, message));
      for (const [name, anchor] of Object.entries(links)) {
        anchor.hidden = !message[name];
        if (message[name]) linkTo(anchor, ...message[name]);
      }
      // Next is always there, and stands out once there is nothing left to do.
      links.forward.classList.toggle("primary", message.is_done);
    },
  };
}
