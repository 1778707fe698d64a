// Draws linreg_app/stage/form.py.
import { element, setText, sync } from "./dom.js";

// In characters: about three lines on a phone.
const LONG_EQUATION = 110;

// A labelled box. `enter` hears of a change, and `update` never writes over what is being typed.
export function textBox(label, enter, isList = false) {
  const root = element("label", "box");
  const name = element("span", "", root);
  const attributes = isList ? {} : { type: "text", autocomplete: "off", spellcheck: "false" };
  const box = element(isList ? "select" : "input", "", root, attributes);
  name.textContent = name.title = box.ariaLabel = label;
  let typing = false;
  box.oninput = () => (typing = true);
  box.onblur = () => (typing = false);
  box.onchange = () => {
    typing = false;
    enter(box.value);
  };
  let listed;
  return {
    root,
    // An option is its text, or its text and its value.
    show(text, options = []) {
      if (isList && listed !== JSON.stringify(options)) {
        box.replaceChildren(...options.map((option) => new Option(...[option, option].flat().slice(0, 2))));
      }
      listed = JSON.stringify(options);
      if (!typing) box.value = text;
    },
  };
}

export default function formView(outbox) {
  const root = element("div", "form");
  const post = (kind, details) => outbox.post({ kind, target: "form", ...details });
  const boxes = element("div", "boxes", root);
  const text = element("p", "equation", root, { tabindex: 0 });
  const row = element("div", "row", root);
  const [readouts, buttons] = [element("dl", "", row), element("div", "actions", row)];
  const warning = element("p", "warning", root);

  function boxView([label, , options, position]) {
    const box = textBox(label, (text) => post("enter", { position, text }), options.length > 0);
    return { root: box.root, update: ([, text, options]) => outbox.holds("form") || box.show(text, options) };
  }

  function readoutView([label]) {
    const pair = element("div");
    element("dt", "", pair).textContent = label;
    const value = element("dd", "", pair);
    return { root: pair, update: ([, text]) => setText(value, text) };
  }

  function buttonView(label) {
    const button = Object.assign(element("button"), { textContent: label });
    button.onclick = ({ detail }) => detail > 1 || post("click", { text: label });
    return { root: button, update() {} };
  }

  return {
    root,
    update(form) {
      setText(text, form.text);
      text.classList.toggle("long", form.text.length > LONG_EQUATION);
      setText(warning, form.warning);
      const placed = form.boxes.map((box, at) => [...box, at]);
      sync(boxes, placed, ([label, , options], at) => `${at} ${label} ${options.length}`, boxView);
      sync(readouts, form.readouts, ([label]) => label, readoutView);
      sync(buttons, form.buttons, (label) => label, buttonView);
    },
  };
}
