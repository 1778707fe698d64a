// Downloads plotly.js. Some hosts drop a request now and then, so one failure is not the end.
import { element } from "./dom.js";

const PAUSES_MS = [300, 1000, 3000];
let loading = null;

function download() {
  return new Promise((resolve, reject) => {
    const script = element("script", "", document.head, { src: new URL("plotly.js", import.meta.url) });
    // Streamlit's own charts replace window.Plotly, so this hands on its own reference.
    script.onload = () => (window.Plotly ? resolve(window.Plotly) : reject());
    script.onerror = reject;
  });
}

async function persist() {
  for (const pause of PAUSES_MS) {
    try {
      return await download();
    } catch {
      await new Promise((resume) => setTimeout(resume, pause));
    }
  }
  return download().catch(() => (loading = null));
}

// Gives null if every try fails, and then starts afresh when it is next called.
export const loadPlotly = () => (loading ??= persist());
