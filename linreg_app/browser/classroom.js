// The class's bar: see linreg_app/classroom/bar.py.
import { element, setText, sync } from "./dom.js";
import { linkTo } from "./frame.js";
import { isOpen } from "./socket.js";

const IN_INVITATION = ["End the class", "Close the invitation"];
const POLL_MS = 1000;
// Nothing rings when a student goes away, so the teacher's count asks now and then.
const POLLS_BETWEEN_COUNTS = 4;

function invitationView(root, post) {
  const dialog = element("dialog", "join", root, { "aria-label": "Join the class" });
  const picture = element("img", "", dialog, { alt: "QR code that joins the class" });
  const words = element("div", "", dialog);
  element("h2", "", words).textContent = "Join the class";
  const [address, , code, count] = ["address", "", "code", ""].map((name) => element("p", name, words));
  address.nextSibling.textContent = "Or open the app, press Share, and enter this code:";
  const row = element("div", "buttons", words);
  Object.assign(element("button", "primary", row), { textContent: "Close", onclick: () => close() });
  Object.assign(element("button", "", row), { textContent: "End the class", onclick: () => post("End the class") });
  const close = (dialog.oncancel = () => {
    dialog.close();
    post("Close the invitation");
  });
  let isInvited = false;
  return {
    dialog,
    update({ invitation, text, is_new }) {
      [code.textContent, address.textContent] = invitation;
      if (picture.src !== invitation[2]) picture.src = invitation[2];
      setText(count, text);
      // It opens by itself once, when the class starts.
      if (is_new && !isInvited) dialog.showModal();
      isInvited = true;
    },
  };
}

export default function (outbox) {
  const root = element("section", "classroom", null, { "aria-label": "The class" });
  const post = (action) => outbox.post({ kind: "class", target: "classroom", action });
  const text = element("p", "", root, { "aria-live": "polite" });
  const offer = element("a", "primary", root);
  const buttons = element("div", "choices", root);
  const showCode = Object.assign(element("button", "", root), { textContent: "QR code" });
  const invitation = invitationView(root, post);
  showCode.onclick = () => invitation.dialog.showModal();
  const buttonView = (label) => ({
    root: Object.assign(element("button"), { textContent: label, onclick: () => post(label) }),
    update() {},
  });

  let shown;
  // The first poll also fetches whatever changed while the socket was being opened.
  let polls = -1;
  const timer = setInterval(() => {
    const isDue = ++polls === 0 || !isOpen() || (shown.invitation && polls % POLLS_BETWEEN_COUNTS === 0);
    if (shown.is_live && isDue) outbox.refresh();
  }, POLL_MS);
  return {
    root,
    update(message) {
      shown = message;
      setText(text, message.text);
      offer.hidden = !message.offer;
      if (message.offer) linkTo(offer, ...message.offer);
      // These are the invitation's, where no slip of the hand ends the class.
      sync(buttons, message.actions.filter((label) => !IN_INVITATION.includes(label)), String, buttonView);
      showCode.hidden = !message.invitation;
      message.invitation ? invitation.update(message) : invitation.dialog.close();
    },
    close: () => clearInterval(timer),
  };
}
