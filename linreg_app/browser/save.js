// The dialog that saves a chart: the picture as it will be, its three labels, and two formats.
import { element } from "./dom.js";
import { asPng, asSvg, svgAddress } from "./picture.js";

const FIELDS = { title: "Title", x: "Horizontal axis", y: "Vertical axis" };

function download(blob, name) {
  const href = URL.createObjectURL(blob);
  element("a", "", null, { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

// `edits` keeps what was typed under the words that it replaced, for the next time they are shown.
export function openSaveDialog(Plotly, view, edits) {
  const dialog = element("dialog", "save", view.root, { "aria-label": "Save the chart" });
  const preview = element("img", "", dialog, { alt: view.chart.summary });
  const form = element("div", "", dialog);
  // Playback may go on behind the dialog.
  const [{ chart }, { frame }] = [view, view.overlay];
  const { title, figure } = chart;
  // A paused run is saved as it stands, so its title says how far it has come.
  const readout = frame !== null && view.root.closest(".stage").querySelector(".readout")?.textContent;
  const given = { title: readout ? `${title} (${readout})` : title, ...figure.layout.meta };
  const labels = {};
  const drawn = () => asSvg(Plotly, chart, frame, { ...labels });
  const showPreview = async () => (preview.src = svgAddress(await drawn()));

  let pause;
  for (const [field, name] of Object.entries(FIELDS)) {
    const label = Object.assign(element("label", "", form), { textContent: name });
    const input = element("input", "", label, { type: "text", maxlength: 200 });
    const key = `${field} ${field === "title" ? title : given[field]}`;
    labels[field] = input.value = edits.get(key) ?? given[field];
    input.oninput = () => {
      edits.set(key, (labels[field] = input.value));
      clearTimeout(pause);
      pause = setTimeout(showPreview, 150);
    };
  }

  const fileName = () => labels.title.replace(/[^\p{L}\p{M}\p{N}]+/gu, " ").slice(0, 60).trim() || "chart";
  const actions = {
    "Save as PNG": async () => download(await asPng(await drawn()), `${fileName()}.png`),
    "Save as SVG": async () => download(new Blob([await drawn()], { type: "image/svg+xml" }), `${fileName()}.svg`),
    Close: () => dialog.close(),
  };
  const buttons = element("div", "actions", form);
  for (const [textContent, onclick] of Object.entries(actions)) {
    Object.assign(element("button", "", buttons), { textContent, onclick });
  }
  // A text box would bring up a phone's keyboard, over the picture.
  buttons.firstChild.autofocus = true;
  dialog.onclose = () => dialog.remove();
  dialog.showModal();
  showPreview();
}
