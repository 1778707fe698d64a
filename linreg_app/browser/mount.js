// Streamlit sends this with every change, so it only fetches the real code, once.
export default function (component) {
  const stage = (window.linregStage ??= import(new URL("ASSETS/stage.js", document.baseURI)));
  stage.then((module) => module.draw(component));
  return () => stage.then((module) => module.close(component));
}
