"""`holm editor` at work on a game, and a browser to look at it with."""

import contextlib
import http.client
import json
import shutil
from urllib.parse import urlencode, urlsplit

from playwright.sync_api import expect, sync_playwright

# In milliseconds. It bounds only a test that fails.
PAGE_PATIENCE = 60_000


@contextlib.contextmanager
def chromium():
    """The one on PATH. It can reach no host but this one."""
    expect.set_options(timeout=PAGE_PATIENCE)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(
            executable_path=shutil.which("chromium"),
            args=["--no-proxy-server", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"],
        )


class Editor:
    def __init__(self, game):
        self.game = game
        self.process = game.spawn("editor", "--json")
        self.process.wait_for_text("}\n")
        self.url = json.loads(self.process.output)["url"]
        self.address = urlsplit(self.url)

    def request(self, method, path, body=None, headers=None):
        """The status and the bytes. `path` is sent as it is."""
        connection = http.client.HTTPConnection(self.address.netloc)
        with contextlib.closing(connection):
            connection.request(method, path, body, headers or {})
            response = connection.getresponse()
            return response.status, response.read()

    def _call(self, method, route, body, status):
        answer = self.request(method, f"{self.address.path}api/{route}", body)
        assert answer[0] == status, answer
        return json.loads(answer[1]) if status == 200 else json.loads(answer[1])["error"]

    def get(self, route, status=200, **query):
        """The answer, or the reason for a refusal."""
        return self._call("GET", f"{route}?{urlencode(query)}", None, status)

    def post(self, route, status=200, **body):
        return self._call("POST", route, json.dumps(body), status)

    def change(self, route, collection, id, **body):
        """As one who has just looked at the record."""
        version = self.get("record", collection=collection, id=id)["version"]
        return self.post(route, collection=collection, id=id, version=version, **body)

    def show(self, page, place):
        page.goto(f"{self.url}#/{place}")
        return page


def field(page, name):
    return page.get_by_label(name, exact=True)


def enter(page, name, text):
    field(page, name).fill(text)
    field(page, name).press("Enter")


def settle(page):
    """Until each edit that was submitted has been stored or refused."""
    expect(page.locator("main")).to_have_attribute("aria-busy", "false")


def unstored(page):
    """The edits that the page lists because their inputs are not on it."""
    return field(page, "Not stored").get_by_role("listitem")


@contextlib.contextmanager
def in_background(page):
    """As while another window covers it, the page does not look for changes."""
    page.evaluate("Object.defineProperty(document, 'hidden', {value: true, configurable: true})")
    yield
    page.evaluate("delete document.hidden")


@contextlib.contextmanager
def delayed(page, route):
    """Requests for that route of the API reach the server once the block has ended."""
    waiting = []
    is_over = False
    page.route(
        f"**/api/{route}", lambda each: each.continue_() if is_over else waiting.append(each)
    )
    yield waiting
    is_over = True
    for each in waiting:
        each.continue_()


def files_of(game):
    """The bytes of all that the user has written."""
    return {
        str(path.relative_to(game.path)): path.read_bytes()
        for path in game.path.rglob("*")
        if path.is_file() and path.relative_to(game.path).parts[0] != "build"
    }
