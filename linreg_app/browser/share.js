// The Share dialog's question and link. What is copied is always what has been typed.
// Joining loads the page anew, which lets a proxy take the student to the class's replica.
const MARKUP = `
  <form><label>Joining a class? Its code <input name="class" inputmode="numeric" size="9" autocomplete="off" required></label>
    <button>Join</button></form>
  <label>A question for the class (optional) <textarea rows="2"></textarea></label>
  <label>Answers (optional): up to five with | between them, or “a number”
    <textarea rows="1" placeholder="Converges | Diverges"></textarea></label>
  <label><input type="checkbox"> Open with the result hidden</label>
  <code></code>
  <p><button>Copy the link</button> <button>Copy as a frame for a course page</button> <span aria-live="polite"></span></p>`;

export default function ({ parentElement, data, setStateValue }) {
  let form = parentElement.querySelector(".share");
  const isNew = !form;
  if (isNew) {
    form = Object.assign(document.createElement("div"), { className: "share", innerHTML: MARKUP });
    parentElement.append(form);
  }
  const [question, answers, hide, shown, ...buttons] = form.querySelectorAll("textarea, [type=checkbox], code, p button");
  form.querySelector("form").onsubmit = (event) => {
    event.preventDefault();
    const url = new URL(location);
    url.searchParams.set("class", event.target.elements.class.value.replace(/\s/g, ""));
    location.assign(url);
  };
  const said = form.querySelector("span");
  if (isNew) {
    Object.assign(question, { value: data.question, maxLength: data.longest });
    [answers.value, hide.checked] = [data.answers, data.hide];
  }
  const link = (added = new URLSearchParams()) => {
    if (hide.checked) added.set("hide", 1);
    if (question.value.trim()) added.set("question", question.value.trim());
    const choices = answers.value.split("|").map((text) => text.trim()).filter(Boolean);
    const escaped = choices.map((text) => text.replaceAll("%", "%25").replaceAll("~", "%7E"));
    if (choices.join().toLowerCase() === "a number") added.set("numeric", 1);
    else if (choices.length > 1 && choices.length <= 5) added.set("choices", escaped.join("~"));
    return [data.link, `${added}`].filter(Boolean).join(data.link.includes("?") ? "&" : "?");
  };
  const frame = () => {
    const node = Object.assign(document.createElement("iframe"), { title: document.title, width: "100%", height: 640 });
    node.setAttribute("src", link(new URLSearchParams({ embed: true })));
    return node.outerHTML;
  };
  if (isNew) shown.textContent = link();
  form.oninput = () => {
    shown.textContent = link();
    said.textContent = "";
    clearTimeout(form.pause);
    form.pause = setTimeout(() => setStateValue("typed", { question: question.value, answers: answers.value, hide: hide.checked }), 250);
  };
  // navigator.clipboard does not exist over plain HTTP, which is how a laptop serves a room.
  [link, frame].forEach((text, at) => {
    buttons[at].onclick = () => {
      shown.textContent = text();
      getSelection().selectAllChildren(shown);
      said.textContent = document.execCommand("copy") ? "Copied." : "Selected: now copy it.";
    };
  });
}
