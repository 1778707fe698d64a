// The answer to a predict question: see linreg_app/stage/question.py.
import { element, setText, sync } from "./dom.js";

export default function (outbox) {
  const root = element("div", "prediction");
  const post = (kind, text) => outbox.post({ kind, target: "prediction", text });
  const choices = element("div", "answers", root, { role: "group", "aria-label": "Your answer" });
  const box = element("input", "", root, { type: "text", placeholder: "Your answer", "aria-label": "Your answer" });
  box.onchange = () => post("guess", box.value);
  const said = element("p", "", root);
  const reveal = Object.assign(element("button", "primary", root), { textContent: "Reveal the result" });
  reveal.onclick = () => post("reveal");

  const choiceView = () => {
    const button = element("button");
    const update = ({ text, place, chosen }) => {
      setText(button, text);
      Object.assign(button, { ariaPressed: String(chosen), onclick: () => post("guess", place) });
    };
    return { root: button, update };
  };
  return {
    root,
    update(message) {
      const shown = message.is_open ? message.choices : [];
      sync(choices, shown.map((text, at) => ({ text, place: at + 1, chosen: message.guess === at + 1 })), (_, at) => at, choiceView);
      box.hidden = !(message.is_open && message.wants_number);
      if (document.activeElement !== box && !outbox.holds("prediction")) box.value = message.said;
      setText(said, message.is_open ? "" : `You said: ${message.said}`);
      reveal.hidden = !(message.is_open && message.can_reveal);
    },
  };
}
