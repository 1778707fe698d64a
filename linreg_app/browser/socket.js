// The quick way to the server: see linreg_app/server/gesture_socket.py.
const ADDRESS = new URL("../../gestures", import.meta.url).href.replace(/^http/, "ws");
const PAUSES_MS = [1000, 5000, 30000];

let socket = null;
let desk = null;
let failures = 0;
let listener = null;

function connect() {
  const own = (socket = Object.assign(new WebSocket(ADDRESS), { binaryType: "arraybuffer" }));
  own.onopen = () => own.send(desk);
  own.onmessage = ({ data }) => {
    failures = 0;
    listener?.received(JSON.parse(new TextDecoder().decode(data)));
  };
  own.onclose = () => {
    if (socket !== own) return;
    listener?.socketClosed();
    // A host that does not pass this socket is soon left in peace.
    if (failures < PAUSES_MS.length) setTimeout(() => socket === own && connect(), PAUSES_MS[failures++]);
  };
}

// One socket serves all the pages of a session. A new session has a new desk.
export function listen(token, newListener) {
  listener = newListener;
  if (token === desk) return;
  const old = socket;
  [desk, failures] = [token, 0];
  connect();
  old?.close();
}

export const isOpen = () => socket?.readyState === WebSocket.OPEN;

export function send(gesture) {
  if (!isOpen()) return false;
  socket.send(JSON.stringify(gesture));
  return true;
}
