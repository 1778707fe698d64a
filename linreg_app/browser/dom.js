// Text only ever enters the page as text, never as markup.

const SVG_TAGS = ["svg", "g", "path", "rect", "text", "desc"];

export function element(tag, className, parent, attributes = {}) {
  const node = SVG_TAGS.includes(tag)
    ? document.createElementNS("http://www.w3.org/2000/svg", tag)
    : document.createElement(tag);
  if (className) node.setAttribute("class", className);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  parent?.append(node);
  return node;
}

// In place where it can be, because a new node makes the browser match every :has() rule again.
export function setText(node, text) {
  if (node.textContent === text) return;
  if (text && node.childNodes.length === 1 && node.firstChild instanceof Text) node.firstChild.data = text;
  else node.textContent = text;
}

// Makes the children of `parent` show `items`. A view is kept while its key stays, so that a
// change neither blanks a chart nor takes a control from under the hand.
export function sync(parent, items, keyOf, makeView) {
  const keys = items.map((item, at) => String(keyOf(item, at)));
  for (const child of [...parent.children]) {
    if (keys.includes(child.dataset.key)) continue;
    child.view.close?.();
    child.remove();
  }
  const views = items.map((item, at) => {
    let child = [...parent.children].find((node) => node.dataset.key === keys[at]);
    if (!child) {
      const view = makeView(item);
      child = Object.assign(view.root, { view });
      child.dataset.key = keys[at];
    }
    if (parent.children[at] !== child) parent.insertBefore(child, parent.children[at] ?? null);
    return child.view;
  });
  views.forEach((view, at) => view.update(items[at]));
}
