import { element, setText, sync } from "./dom.js";

function lineView() {
  const root = element("p");
  const parts = [element("span", "", root), element("b", "", root)];
  return { root, update: ([name, text]) => [`${name}: `, text].forEach((words, at) => setText(parts[at], words)) };
}

export default function () {
  const root = element("div", "equations");
  return { root, update: ({ lines }) => sync(root, lines, ([name]) => name, lineView) };
}
