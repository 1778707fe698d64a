import { element } from "./dom.js";
import { linkTo } from "./frame.js";

export default function () {
  const root = element("a", "primary invitation");
  return { root, update: ({ address }) => linkTo(root, "Start the course", address) };
}
