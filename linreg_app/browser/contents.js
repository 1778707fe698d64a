// Every lesson of the course, with its steps.
import { element } from "./dom.js";
import { linkTo } from "./frame.js";

function card({ title, about, fault, steps }) {
  const root = element("li");
  element("h2", "", root).textContent = title;
  element("p", "", root, fault ? { role: "alert" } : {}).textContent = fault || about;
  if (fault) return root;
  const row = element("div", "", root);
  linkTo(element("a", "primary", row, { "aria-label": `Start: ${title}` }), "Start", steps[0][1]);
  const details = element("details", "", row);
  element("summary", "", details).textContent = `${steps.length} ${steps.length === 1 ? "step" : "steps"}`;
  const list = element("ol", "", details);
  for (const step of steps) linkTo(element("a", "", element("li", "", list)), ...step);
  return root;
}

export default function () {
  const root = element("ol", "contents");
  return { root, update: ({ plans }) => root.replaceChildren(...plans.map(card)) };
}
