"""What tests do with a browser's tab, whichever browser it is."""
import json
import os
import shutil
import signal
import tempfile
from pathlib import Path

# What the expressions in tests may use.
HELPERS = """
    const all = (selector) => [...document.querySelectorAll(selector)]
        .filter((each) => !each.closest('[hidden]'));
    const named = (selector, text) => all(selector).find((each) => each.textContent === text);
"""


class Tab:
    """`problems` and `requests` hold what the page did since it was opened.

    A driver starts its browser as `self.pid`, in a session of its own, and supplies resize(),
    navigate(), evaluate(), move_mouse(), click_mouse(), tap_at(), press(), type_text(),
    screenshot() and pdf()."""

    def __init__(self):
        self.home = Path(tempfile.mkdtemp(prefix="stats-profile-browser-"))
        self.problems, self.requests, self.address = [], [], "about:blank"

    def close(self):
        os.killpg(self.pid, signal.SIGKILL)
        os.waitpid(self.pid, 0)
        shutil.rmtree(self.home, ignore_errors=True)

    def open(self, path, width=1280, height=900, scheme="light", fragment=""):
        address = Path(path).resolve().as_uri()
        if address == self.address:  # or only the fragment would change
            self.navigate("about:blank")
        self.resize(width, height, scheme)
        self.problems, self.requests, self.address = [], [], address
        self.navigate(address + fragment)
        self.settle()

    def value(self, expression):
        """That of its last statement. A promise is awaited."""
        return self.evaluate(f"{{{HELPERS} {expression}}}")

    def settle(self):
        """Waits for the layout that follows a change of size."""
        self.value("const frame = () => new Promise(requestAnimationFrame);"
                   "frame().then(frame).then(frame)")

    def texts(self, selector):
        """The text of each match that isn't hidden."""
        return self.value(f"all({json.dumps(selector)}).map((each) => each.textContent)")

    def in_view(self, selector):
        """Whether the first match is wholly inside the window."""
        return self.value(f"""const box = all({json.dumps(selector)})[0].getBoundingClientRect();
            box.width > 0 && box.left >= 0 && box.top >= 0
                && box.right <= innerWidth && box.bottom <= innerHeight""")

    def locate(self, selector, text=None):
        """Scrolls to the first match, or to the one with that text, and gives its middle."""
        found = (f"all({json.dumps(selector)})[0]" if text is None
                 else f"named({json.dumps(selector)}, {json.dumps(text)})")
        return self.value(f"""const found = {found};
            found.scrollIntoView({{block: 'center', inline: 'center'}});
            const box = found.getClientRects()[0];
            [Math.round(box.x + box.width / 2), Math.round(box.y + box.height / 2)]""")

    def hover(self, selector, text=None):
        self.move_mouse(*self.locate(selector, text))

    def click(self, selector, text=None):
        self.click_mouse(*self.locate(selector, text))

    def tap(self, selector, text=None):
        self.tap_at(*self.locate(selector, text))

    def fill(self, selector, text):
        """Types over what a text box holds."""
        self.click(selector)
        self.value("document.activeElement.select()")
        self.type_text(text)

    def choose(self, selector, text):
        """Picks an option of a list."""
        self.value(f"""const list = all({json.dumps(selector)})[0];
            [...list.options].find((each) => each.text === {json.dumps(text)}).selected = true;
            list.dispatchEvent(new Event('change', {{bubbles: true}}))""")

    def go(self, steps):
        """Back, or forward."""
        self.value(f"""new Promise((done) => {{
            addEventListener('popstate', () => setTimeout(done), {{once: true}});
            history.go({steps});
        }})""")

    def download(self, selector, text):
        """Clicks a button, and returns the name and the text of the file that it would save."""
        self.value("""window.saved = new Promise((done) => {
            const make = URL.createObjectURL;
            let file;
            URL.createObjectURL = (blob) => make(file = blob);
            addEventListener('click', function take(event) {
                if (!event.target.download) return;
                event.preventDefault();
                removeEventListener('click', take);
                done(file.text().then((contents) => [event.target.download, contents]));
            });
        }); 0""")
        self.click(selector, text)
        return self.value("window.saved")
