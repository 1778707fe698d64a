import { element, setText } from "./dom.js";

// Calls `report(held)` as a range input moves. `held` is true while a finger or key stays down.
export function watchRange(range, report) {
  let held = false;
  let owed = false;
  const release = () => {
    held = false;
    if (owed) report(false);
    owed = false;
  };
  range.onpointerdown = () => (held = true);
  range.addEventListener("keydown", (event) => (held = event.repeat));
  range.onpointerup = range.ontouchend = range.onkeyup = range.onblur = release;
  range.oninput = () => {
    owed = held;
    report(held);
  };
  return () => held;
}

export function sliderView(label, outbox) {
  const root = element("div", "slider");
  element("span", "", root).textContent = label;
  const box = element("input", "", root, {
    type: "text",
    "aria-label": `Type a value: ${label.toLowerCase()}`,
    autocomplete: "off",
    spellcheck: "false",
  });
  const range = element("input", "", root, { type: "range", min: 0, "aria-label": label });
  const isHeld = watchRange(range, (held) =>
    outbox.post({ kind: "slide", target: label, position: range.valueAsNumber, held }),
  );
  let typing = false;
  box.oninput = () => (typing = true);
  box.onchange = () => {
    typing = false;
    outbox.post({ kind: "type", target: label, text: box.value });
  };
  box.onblur = () => (typing = false);
  return {
    root,
    update({ last, position, text }) {
      range.max = last;
      if (!isHeld() && !outbox.holds(label)) range.value = position;
      range.setAttribute("aria-valuetext", text);
      if (!typing) box.value = text;
    },
  };
}

export function buttonView(outbox, isTab) {
  const root = element("button", "", null, isTab ? { role: "tab" } : {});
  let pressed;
  root.onclick = ({ detail }) => {
    // The second half of a double click must not land on a button that has taken this one's place.
    if (root.ariaDisabled === "true" || (detail > 1 && pressed !== root.textContent)) return;
    pressed = root.textContent;
    outbox.post({ kind: "press", target: pressed });
  };
  root.onkeydown = ({ key }) => {
    const beside = { ArrowLeft: root.previousSibling, ArrowRight: root.nextSibling }[key];
    if (isTab) beside?.focus();
  };
  return {
    root,
    update({ label, pressed, disabled }) {
      setText(root, label);
      root.ariaDisabled = String(disabled);
      root[isTab ? "ariaSelected" : "ariaPressed"] = pressed === null ? null : String(pressed);
    },
  };
}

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
