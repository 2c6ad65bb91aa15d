"""Drives headless Firefox through WebDriver BiDi, on a port of the loopback that it chooses."""
import base64
import json
import os
import re
import shutil
import socket
import struct
import time
from pathlib import Path

from browser_tab import Tab
from support import HANG_SECONDS

PROGRAM = next(filter(None, map(shutil.which, ("firefox-esr", "firefox"))), None)
PREFERENCES = {
    "network.dns.disabled": True,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "browser.newtab.preload": False,
    "dom.ipc.processPrelaunch.enabled": False,
    "fission.autostart": False,
    "ui.useOverlayScrollbars": 1,
}
MASK = 0x5a  # a client must mask what it sends
KEYS = {"Tab": "\ue004", "Enter": "\ue006", "Escape": "\ue00c", "ArrowLeft": "\ue012",
        "ArrowUp": "\ue013", "ArrowRight": "\ue014", "ArrowDown": "\ue015"}


def plain(remote):
    """The Python form of a value that BiDi has serialised."""
    if remote["type"] == "array":
        return [plain(item) for item in remote["value"]]
    if remote["type"] == "object":
        return {key: plain(item) for key, item in remote["value"]}
    return remote.get("value")


class WebSocket:
    """Only whole text frames, so that the tests need no package beside Python itself."""

    def __init__(self, port):
        with socket.create_connection(("127.0.0.1", port), timeout=HANG_SECONDS) as connection:
            self.stream = connection.makefile("rwb")
        self.stream.write(f"GET /session HTTP/1.1\r\nHost: 127.0.0.1:{port}\r\n"
                          "Upgrade: websocket\r\nConnection: Upgrade\r\n"
                          f"Sec-WebSocket-Key: {'A' * 22}==\r\n"
                          "Sec-WebSocket-Version: 13\r\n\r\n".encode())
        self.stream.flush()
        while self.stream.readline().strip():
            pass

    def close(self):
        self.stream.close()

    def send(self, text):
        data = text.encode().ljust(126)  # so that one form of the length will do
        self.stream.write(struct.pack("!BBH4B", 0x81, 0x80 | 126, len(data), *[MASK] * 4))
        self.stream.write(bytes(byte ^ MASK for byte in data))
        self.stream.flush()

    def receive(self):
        _, length = self.stream.read(2)
        if length >= 126:
            length = int.from_bytes(self.stream.read(2 if length == 126 else 8), "big")
        return self.stream.read(length)


class Firefox(Tab):
    @staticmethod
    def is_installed():
        return PROGRAM is not None

    def __init__(self):
        super().__init__()
        (self.home / "user.js").write_text("".join(
            f'user_pref("{name}", {json.dumps(value)});\n' for name, value in PREFERENCES.items()))
        log = self.home / "log"
        log.touch()
        flags = ["--headless", "--no-remote", "--profile", self.home, "--remote-debugging-port=0"]
        to_log = [(os.POSIX_SPAWN_OPEN, 1, log, os.O_WRONLY, 0), (os.POSIX_SPAWN_DUP2, 1, 2)]
        self.pid = os.posix_spawn(PROGRAM, [PROGRAM, *flags], {**os.environ, "HOME": self.home},
                                  setsid=True, file_actions=to_log)
        while not (found := re.search(r"listening on ws://127.0.0.1:(\d+)\n", log.read_text())):
            if os.waitpid(self.pid, os.WNOHANG)[0]:
                raise RuntimeError(f"Firefox stopped: {log.read_text()}")
            time.sleep(0.05)
        self.socket = WebSocket(int(found[1]))
        self.last_id = 0
        self.send("session.new", capabilities={})
        self.context = self.send("browsingContext.create", type="tab")["context"]
        self.send("session.subscribe", events=["log.entryAdded", "network.beforeRequestSent"],
                  contexts=[self.context])

    def close(self):
        self.socket.close()
        super().close()

    def send(self, method, **params):
        self.last_id += 1
        self.socket.send(json.dumps({"id": self.last_id, "method": method, "params": params}))
        while (message := json.loads(self.socket.receive())).get("id") != self.last_id:
            if message.get("method") == "log.entryAdded":
                self.problems.append(message["params"])
            elif message.get("method") == "network.beforeRequestSent":
                self.requests.append(message["params"]["request"]["url"])
        if message["type"] == "error":
            raise RuntimeError(f"{method}: {message['message']}")
        return message["result"]

    def resize(self, width, height, scheme):
        if scheme != "light":
            raise NotImplementedError("only Chromium can be told to be dark")
        self.send("browsingContext.setViewport", context=self.context,
                  viewport={"width": width, "height": height})

    def navigate(self, address):
        self.send("browsingContext.navigate", context=self.context, url=address, wait="complete")

    def evaluate(self, expression):
        answer = self.send("script.evaluate", expression=expression, awaitPromise=True,
                           target={"context": self.context})
        if answer["type"] == "exception":
            raise RuntimeError(f"{expression}: {answer['exceptionDetails']['text']}")
        return plain(answer["result"])

    def act(self, **source):
        self.send("input.performActions", context=self.context, actions=[source])

    def point(self, device, x, y, *steps):
        self.act(type="pointer", id=device, parameters={"pointerType": device},
                 actions=[{"type": "pointerMove", "x": x, "y": y},
                          *({"type": step, "button": 0} for step in steps)])

    def move_mouse(self, x, y):
        self.point("mouse", x, y)

    def click_mouse(self, x, y):
        self.point("mouse", x, y, "pointerDown", "pointerUp")

    def tap_at(self, x, y):
        self.point("touch", x, y, "pointerDown", "pointerUp")

    def press(self, *keys):
        self.act(type="key", id="keys", actions=[{"type": kind, "value": KEYS.get(key, key)}
                                                 for key in keys for kind in ("keyDown", "keyUp")])

    def type_text(self, text):
        self.press(*text)

    def screenshot(self, path):
        answer = self.send("browsingContext.captureScreenshot", context=self.context)
        Path(path).write_bytes(base64.b64decode(answer["data"]))

    def pdf(self, path):
        answer = self.send("browsingContext.print", context=self.context, shrinkToFit=False)
        Path(path).write_bytes(base64.b64decode(answer["data"]))
