import { element, setText } from "./dom.js";

const SLOP_PX = 6;

// Calls `report(held)` as a range input moves. `held` is true while a finger or key stays down.
export function watchRange(range, report) {
  let held = false;
  let owed = false;
  // Until a finger has moved sideways or lifted, it may be starting to scroll the page.
  let undecided = null;
  const release = () => {
    if (undecided?.scrolled) range.value = undecided.value;
    else if (owed) report(false);
    [held, owed, undecided] = [false, false, null];
  };
  range.onpointerdown = ({ pointerType, clientX, clientY }) => {
    held = true;
    undecided = pointerType === "touch" ? { clientX, clientY, value: range.value } : null;
  };
  range.addEventListener("touchmove", ({ touches: [{ clientX, clientY }] }) => {
    if (!undecided || undecided.scrolled) return;
    const [across, down] = [clientX - undecided.clientX, clientY - undecided.clientY].map(Math.abs);
    if (Math.max(across, down) < SLOP_PX) return;
    if (across > down) undecided = null;
    else [undecided.scrolled, range.value] = [true, undecided.value];
  }, { passive: true });
  range.addEventListener("keydown", (event) => (held = event.repeat));
  range.onpointerup = range.onkeyup = range.onblur = release;
  for (const end of ["touchend", "touchcancel"]) range.addEventListener(end, release);
  range.oninput = () => {
    owed = held;
    if (!undecided) report(held);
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
      // The box grows for a long number, since a clipped one reads as another.
      root.style.setProperty("--letters", text.length);
      if (!typing && outbox.sent?.kind !== "type") box.value = text;
    },
  };
}

export function listView(label, outbox) {
  const root = element("label", "list");
  element("span", "", root).textContent = label;
  const select = element("select", "", root, { "aria-label": label });
  select.onchange = () => outbox.post({ kind: "pick", target: label, position: select.selectedIndex });
  let listed;
  return {
    root,
    update({ labels, position }) {
      if (listed !== JSON.stringify(labels)) select.replaceChildren(...labels.map((text) => new Option(text)));
      listed = JSON.stringify(labels);
      if (!outbox.holds(label)) select.selectedIndex = position;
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
