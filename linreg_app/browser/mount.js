// Streamlit sends this with every change, so it only fetches the real code, once.
async function fetched() {
  const earlier = performance.getEntriesByType("resource").find(({ name }) => name.endsWith("ASSETS/stage.js"));
  const address = earlier?.name ?? new URL("ASSETS/stage.js", document.baseURI).href;
  let stage = await (window.linregStage ?? import(address)).catch(() => null);
  for (const pause of [300, 1000, 3000]) {
    if (stage) break;
    await new Promise((resume) => setTimeout(resume, pause));
    // A browser remembers that a module failed, so each try names another folder. All are the same.
    stage = await import(address.replace(/\/stage.js$/, `-${pause}$&`)).catch(() => null);
  }
  return stage;
}

export default function (component) {
  const stage = (window.linregFetched ??= fetched());
  stage.then((module) => {
    if (module) return module.draw(component);
    component.parentElement.innerHTML =
      '<p role="alert">The lesson could not be downloaded. Check the connection, then reload the page.</p>';
  });
  return () => stage.then((module) => module?.close(component));
}
