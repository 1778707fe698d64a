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
  document.querySelector(".stage .outcome")?.scrollIntoView({ block: "end", behavior: "smooth" });
});

const CONNECTION = "data-test-connection-state";
export const isOffline = () => Boolean(document.querySelector(`[${CONNECTION}]:not([${CONNECTION}=CONNECTED])`));

export const isRunning = () => Boolean(document.querySelector("[data-test-script-state]:not([data-test-script-state=notRunning])"));

let isAheadOfStreamlit = false;

// For an answer that came by the socket, of which Streamlit knows nothing.
export function writeAddress(query) {
  if (location.search.slice(1) === query) return;
  history.pushState({}, "", location.pathname + (query && `?${query}`));
  isAheadOfStreamlit = true;
}

// On reconnecting, Streamlit would open the address that it last wrote, or run nothing at all,
// which leaves a new session with no page. This has it run the page at the real address.
let wasOffline = false;
new MutationObserver(() => {
  const isBack = wasOffline && !isOffline();
  wasOffline = isOffline();
  if (!isBack && !(wasOffline && isAheadOfStreamlit)) return;
  isAheadOfStreamlit = false;
  dispatchEvent(new PopStateEvent("popstate"));
}).observe(document.documentElement, { subtree: true, attributeFilter: [CONNECTION] });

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
new MutationObserver(() => {
  for (const node of document.querySelectorAll("[data-testid=stSidebarNav] :is(ul, li):not([role])")) node.role = "none";
}).observe(document.documentElement, { subtree: true, attributeFilter: ["data-test-script-state"] });
