// A table of text.
import { element } from "./dom.js";

export function gridView() {
  const root = element("div", "grid", null, { tabindex: 0, role: "group" });
  return {
    root,
    update({ title, header, rows, narrow }) {
      root.classList.toggle("narrow", narrow);
      root.ariaLabel = title;
      const table = element("table");
      element("caption", "", table).textContent = title;
      const heading = table.createTHead().insertRow();
      for (const cell of header) element("th", "", heading, { scope: "col" }).textContent = cell;
      const body = table.createTBody();
      for (const [name, ...cells] of rows) {
        const row = body.insertRow();
        element("th", "", row, { scope: "row" }).textContent = name;
        for (const cell of cells) row.insertCell().textContent = cell;
      }
      root.replaceChildren(table);
    },
  };
}
