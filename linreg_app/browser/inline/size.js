// Reports a file that is too large, before it is sent. Streamlit would say why only in a tooltip.
export default function ({ parentElement, data: { most }, setTriggerValue }) {
  const check = (event) => {
    const file = (event.dataTransfer ?? event.target).files?.[0];
    if (!(file?.size > most && event.target.closest("[data-testid=stFileUploader]"))) return;
    event.preventDefault();
    event.stopPropagation();
    setTriggerValue("refused", { name: file.name, size: file.size });
  };
  parentElement.listening?.abort();
  const listening = (parentElement.listening = new AbortController());
  for (const type of ["change", "drop"]) {
    document.addEventListener(type, check, { capture: true, signal: listening.signal });
  }
  return () => listening.abort();
}
