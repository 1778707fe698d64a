// A table of text, which copies into a document as a table.
import { element, setText } from "./dom.js";

const RULE = "1px solid #000";

function fill(table, { title, header, rows }, show = (text) => text) {
  element("caption", "", table).textContent = show(title);
  if (header.length) {
    const heading = table.createTHead().insertRow();
    for (const cell of header) element("th", "", heading, { scope: "col" }).textContent = show(cell);
  }
  const body = table.createTBody();
  for (const [name, ...cells] of rows) {
    const row = body.insertRow();
    element("th", "", row, { scope: "row" }).textContent = show(name);
    for (const cell of cells) row.insertCell().textContent = show(cell);
  }
  return table;
}

// On one line. An unseen word joiner stops a spreadsheet from taking a name for a formula.
const asText = (cell) => cell.replace(/\s+/g, " ").replace(/^(?= ?[=+\-@"＝＋－＠])/, "\u2060");

// With three rules and no colours, as a journal sets a table. A document ignores style sheets.
function asHtml(grid) {
  const table = fill(element("table", "", null, { style: "border-collapse:collapse" }), grid, asText);
  table.caption.style.cssText = "text-align:left;font-weight:bold";
  for (const row of table.rows) {
    const isHeading = row.parentElement === table.tHead;
    for (const { style, cellIndex } of row.cells) {
      style.cssText = `padding:2pt 6pt;text-align:${cellIndex ? "right" : "left"};font-weight:${isHeading ? "bold" : "normal"}`;
      if (row.rowIndex === 0) style.borderTop = RULE;
      if (isHeading || row.rowIndex === table.rows.length - 1) style.borderBottom = RULE;
    }
  }
  return `<meta charset="utf-8">${table.outerHTML}`;
}

// navigator.clipboard does not exist over plain HTTP, which is how a laptop serves a room.
function copy(grid, shown) {
  const write = (event) => {
    const rows = [grid.header, ...grid.rows].filter((row) => row.length);
    event.clipboardData.setData("text/html", asHtml(grid));
    event.clipboardData.setData("text/plain", rows.map((row) => row.map(asText).join("\t")).join("\n"));
    event.preventDefault();
  };
  getSelection().selectAllChildren(shown);
  document.addEventListener("copy", write);
  const isCopied = document.execCommand("copy");
  document.removeEventListener("copy", write);
  if (isCopied) getSelection().removeAllRanges();
  return isCopied;
}

// It stands in the corner of `root`, which holds the table. `current` gives what is now in that.
export function addCopyButton(root, current) {
  const button = element("button", "quiet copy", null, { "aria-live": "polite", title: "Copy the table into a document" });
  button.textContent = "Copy";
  button.onclick = () => {
    setText(button, copy(current(), root.querySelector("table")) ? "Copied" : "Ctrl+C");
    button.focus();
    setTimeout(() => setText(button, "Copy"), 2000);
  };
  root.prepend(button);
}

export function gridView() {
  const root = element("div", "grid", null, { tabindex: 0, role: "group" });
  const table = element("table", "", root);
  let grid, drawn;
  addCopyButton(root, () => grid);
  return {
    root,
    update(newest) {
      grid = newest;
      root.classList.toggle("narrow", grid.narrow);
      root.classList.toggle("ends-in-words", grid.ends_in_words);
      root.ariaLabel = grid.title;
      if (drawn === (drawn = JSON.stringify(grid))) return;
      table.replaceChildren();
      fill(table, grid);
    },
  };
}
