// Hands the token of this tab's last session to its new one: see ui/tab.py.
export default function ({ data: { token, home, settled, mustAnswer, note }, setStateValue }) {
  let storage;
  try {
    storage = window.sessionStorage;
  } catch {
    // A browser that blocks storage can still come back from a lost connection.
  }
  storage ??= window.linregTab ??= {};
  // Two servers may share one origin, under different paths.
  const name = `linreg ${home}`;
  const earlier = storage[name] === token ? "" : (storage[name] ?? "");
  // The old token stays until the server has used it, as a second reload may come first.
  if (settled || !earlier) storage[name] = token;
  if (note) storage[`${name} note`] = note;
  if (!settled && (earlier || mustAnswer)) {
    setStateValue("answer", { to: token, earlier, note: storage[`${name} note`] ?? "" });
  }
}
