// The rows as a strip: a bar for each stretch of them, over its name.
import { element, setText, sync } from "./dom.js";

function stretchView() {
  const root = element("div", "stretch");
  element("div", "", root);
  const label = element("span", "", root);
  return {
    root,
    update({ text, rows, colour }) {
      setText(label, (root.title = text));
      root.style.cssText = `--rows:${rows};--colour:${colour}`;
    },
  };
}

export default function stripView() {
  const root = element("div", "strip", null, { role: "img" });
  return {
    root,
    update({ stretches, has_cells }) {
      root.classList.toggle("cells", has_cells);
      root.ariaLabel = `The rows, in order: ${stretches.map(({ text }) => text).join(", ")}`;
      sync(root, stretches, (_, at) => at, stretchView);
    },
  };
}
