// The Share dialog's question and link. What is copied is always what has been typed.
const MARKUP = `
  <label>A question for the class (optional) <textarea rows="3"></textarea></label>
  <label><input type="checkbox"> Open with the result hidden</label>
  <code></code>
  <button>Copy the link</button>`;

export default function ({ parentElement, data, setStateValue }) {
  let form = parentElement.querySelector(".share");
  const isNew = !form;
  if (isNew) {
    form = Object.assign(document.createElement("div"), { className: "share", innerHTML: MARKUP });
    parentElement.append(form);
  }
  const [question, hide, shown, copy] = form.querySelectorAll("textarea, input, code, button");
  if (isNew) {
    Object.assign(question, { value: data.question, maxLength: data.longest });
    hide.checked = data.hide;
  }
  const showLink = () => {
    const added = new URLSearchParams(hide.checked ? { hide: 1 } : {});
    if (question.value.trim()) added.set("question", question.value.trim());
    shown.textContent = [data.link, `${added}`].filter(Boolean).join(data.link.includes("?") ? "&" : "?");
  };
  showLink();
  form.oninput = () => {
    showLink();
    copy.textContent = "Copy the link";
    clearTimeout(form.pause);
    form.pause = setTimeout(() => setStateValue("asked", { question: question.value, hide: hide.checked }), 250);
  };
  // navigator.clipboard does not exist over plain HTTP, which is how a laptop serves a room.
  copy.onclick = () => {
    getSelection().selectAllChildren(shown);
    copy.textContent = document.execCommand("copy") ? "Copied" : "Selected: now copy it";
  };
}
