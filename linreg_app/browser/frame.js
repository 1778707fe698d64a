// How Streamlit's frame behaves around the stage.


// One thing that the user does is one step of the Back button.
// On a change of page Streamlit pushes the new settings and the new path one after the other. As
// two entries, Back would stop at the old page with the new page's settings.
let hasActed = false;
for (const kind of ["pointerdown", "pointerup", "keydown", "input", "click"]) {
  addEventListener(kind, () => (hasActed = true), { capture: true, passive: true });
}
addEventListener("popstate", () => (hasActed = false));

const pushState = history.pushState.bind(history);
history.pushState = (...entry) => {
  // A frame shares its host page's history, and must add nothing to it.
  hasActed && window === top ? pushState(...entry) : history.replaceState(...entry);
  hasActed = false;
};


// On a phone the side bar covers the page that has just been chosen from it.
addEventListener("click", ({ target }) => {
  if (innerWidth > 768 || !target.closest?.("[data-testid=stSidebarNavLink]")) return;
  document.querySelector("[data-testid=stSidebarCollapseButton] button")?.click();
});

// These buttons stand away from the stage, where their answer appears.
addEventListener("click", ({ target }) => {
  if (!target.closest?.(":is(.st-key-compare, .st-key-check) button")) return;
  document.querySelector(".stage .outcome")?.scrollIntoView({ block: "end" });
});

// For an answer that came by the socket, of which Streamlit knows nothing.
export function writeAddress(query) {
  if (location.search.slice(1) !== query) history.pushState({}, "", location.pathname + (query && `?${query}`));
}

const CONNECTION = "data-test-connection-state";
const isUnlike = (attribute, value) => Boolean(document.querySelector(`[${attribute}]:not([${attribute}=${value}])`));
const isDisconnected = () => isUnlike(CONNECTION, "CONNECTED");
const readAddress = () => dispatchEvent(new PopStateEvent("popstate"));

let hasConnected = false;
let isRecovering = false;
export const isOffline = () => isDisconnected() || isRecovering;

async function untilIdle() {
  do await new Promise((resolve) => setTimeout(resolve, 200));
  while (isDisconnected() || isUnlike("data-test-script-state", "notRunning"));
}

// On reconnecting, Streamlit opens the address that it last wrote, or runs nothing at all, which
// leaves a new session with no page. This has it read the real one, before and after.
async function recover() {
  isRecovering = true;
  readAddress();
  await untilIdle();
  readAddress();
  await untilIdle();
  isRecovering = false;
}

new MutationObserver(() => {
  if (!isDisconnected()) hasConnected = true;
  else if (hasConnected && !isRecovering) recover();
}).observe(document.documentElement, { subtree: true, attributeFilter: [CONNECTION] });
// This script may have come late.
hasConnected = Boolean(document.querySelector(`[${CONNECTION}=CONNECTED]`));

// Makes an anchor open an address within the app, with no reload: Streamlit takes it for Forward.
export function linkTo(anchor, label, address) {
  const url = new URL(`../../${address}`, import.meta.url);
  if (new URLSearchParams(location.search).has("embed")) url.searchParams.set("embed", "true");
  Object.assign(anchor, { textContent: label, href: url });
  anchor.onclick = (event) => {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    history.pushState({}, "", url);
    dispatchEvent(new PopStateEvent("popstate"));
    anchor.closest("[data-testid=stMain]")?.scrollTo(0, 0);
  };
}

// With sections, Streamlit's list of pages is no valid list, and a screen reader would miscount it.
function unlistPages() {
  for (const node of document.querySelectorAll("[data-testid=stSidebarNav] :is(ul, li):not([role])")) node.role = "none";
}
unlistPages();
new MutationObserver(unlistPages).observe(document.documentElement, { subtree: true, childList: true });
