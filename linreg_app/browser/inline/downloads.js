// Streamlit disables a download button while its file is made. The keyboard's focus would then
// fall out of the dialog, which would no longer hear Escape, so what holds the button takes it.
export default function ({ parentElement }) {
  const dialog = parentElement.closest("[role=dialog]");
  const keepFocus = ({ target }) => {
    const holder = target.closest("[data-testid=stDownloadButton]");
    if (holder) Object.assign(holder, { tabIndex: -1 }).focus();
  };
  dialog.addEventListener("click", keepFocus, true);
  return () => dialog.removeEventListener("click", keepFocus, true);
}
