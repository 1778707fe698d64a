// Draws linreg_app/lessons/model/chips.py: a chip for each column, and the menu of one of them.
import { element, setText, sync } from "./dom.js";
import { textBox } from "./form.js";

const MORE = "more";

function buttonView() {
  const root = element("button");
  return {
    root,
    update({ label, pressed, act }) {
      setText(root, label);
      root.ariaPressed = pressed === undefined ? null : String(pressed);
      root.onclick = act;
    },
  };
}

function rowView({ title }) {
  const root = element("div", "choices", null, { role: "group", "aria-label": title });
  element("span", "", root).textContent = title;
  const items = element("div", "", root);
  const itemView = (item) => {
    if (!item.enter) return buttonView();
    const box = textBox(item.label, (text) => item.enter(text), Boolean(item.options));
    return { root: box.root, update: ({ text, options }) => box.show(text, options) };
  };
  return { root, update: (row) => sync(items, row.items, (item, at) => `${at} ${Boolean(item.enter)}`, itemView) };
}

export default function chipsView(outbox) {
  const root = element("div", "terms");
  const strip = element("div", "chips", root, { role: "group", "aria-label": "Terms" });
  const menu = element("div", "menu", root);
  let message;
  let opened = null;
  const post = (action, column, value = "") => outbox.post({ kind: "chip", target: "chips", action, column, value });
  const choice = (label, pressed, ...gesture) => ({ label, pressed, act: () => post(...gesture) });

  function open(number) {
    opened = number;
    draw();
  }
  root.onkeydown = ({ key }) => {
    if (key !== "Escape") return;
    strip.querySelector("[aria-expanded=true]")?.focus();
    open(null);
  };
  const closeForTab = ({ target }) => target.closest?.(".stage [role=tab]") && open(null);
  document.addEventListener("click", closeForTab);

  function chipView({ act, number }) {
    const chip = element("span", "chip");
    const toggle = act && buttonView();
    if (toggle) chip.append(toggle.root);
    const opener = number !== undefined && element("button", "opener", chip);
    if (opener) opener.onclick = () => open(opened === number ? null : number);
    return {
      root: chip,
      update(item) {
        toggle?.update(item);
        chip.classList.toggle("target", number === 0);
        if (!opener) return;
        setText(opener, toggle ? "" : item.label);
        opener.ariaLabel = number === MORE ? item.label : `Change ${toggle ? item.name : item.label}`;
        opener.ariaExpanded = String(opened === number);
      },
    };
  }

  function columnRows(column) {
    const { number, name, unit = "", transform = "", levels, partners = [] } = column;
    const forms = message.transforms.map(([key, label]) => choice(label, key === transform, "transform", number, key));
    const others = message.columns.filter((other) => other.number && !other.spare && (other !== column || !levels));
    const times = (other) =>
      choice(other === column ? "itself" : other.name, partners.includes(other.number), "times", number, other.number);
    const keep = (level, at) => choice(level, column.only === at + 1, "rows", number, at + 1);
    const box = (label, text, action) => ({ label, text, enter: (typed) => post(action, number, typed) });
    const alone = number && message.columns.length > 2 ? [choice("Only this feature", undefined, "alone", number)] : [];
    return [
      levels ? { title: "Only the rows of", items: levels.map(keep) } : { title: "Use it as", items: forms },
      { title: "Add it times", items: number ? others.map(times) : [] },
      { title: "", items: [box("Name", name, "name"), box("Unit", unit, "unit"), ...alone] },
    ];
  }

  function moreRows() {
    const numeric = message.columns.filter(({ number, levels }) => number && !levels);
    const uncertainty = {
      label: "Uncertainty of the target",
      text: message.uncertainty,
      options: [["none", 0], ...numeric.map(({ name, number }) => [name, number])],
      enter: (number) => post("uncertainty", Number(number)),
    };
    const spare = message.columns.filter((column) => column.spare);
    const reset = choice("Reset the terms", undefined, "reset", 0);
    return [
      { title: "", items: [choice("Through the origin", message.origin, "origin", 0), uncertainty, reset] },
      { title: "Other columns", items: spare.map(({ name, number }) => choice(name, false, "switch", number)) },
    ];
  }

  function draw() {
    const chips = message.columns.filter((column) => !column.spare).map(({ number, name, label = name, on = false }) => ({
      ...(number ? choice(label, on, "switch", number) : { label }),
      number,
      name,
    }));
    const extra = message.added.map(([label, term]) => ({ ...choice(label, true, "remove", 0, term), term }));
    const all = [...chips, ...extra, { label: "More", number: MORE }];
    sync(strip, all, (chip) => chip.term ? `term ${chip.term}` : chip.number, chipView);
    const column = message.columns.find(({ number, spare }) => number === opened && !spare);
    const rows = opened === MORE ? moreRows() : column ? columnRows(column) : [];
    sync(menu, rows.filter((row) => row.items.length), (row) => `${opened} ${row.title}`, rowView);
  }

  return {
    root,
    update(newest) {
      message = newest;
      draw();
    },
    close: () => document.removeEventListener("click", closeForTab),
  };
}
