"""Drives the page without a browser: reads the HTML that it draws, and makes its gestures."""

import asyncio
import json
from concurrent.futures import ThreadPoolExecutor
from html.parser import HTMLParser

from treeyard.errors import TreeyardError
from treeyard_playground.first_paint import NoBrowser
from treeyard_playground.page import Page
from treeyard_playground.toolkit.html import VOID_TAGS


class Element:
    def __init__(self, tag, attributes, parent=None):
        self.tag, self.attributes, self.parent, self.children = tag, attributes, parent, []

    def __getitem__(self, name):
        return self.attributes.get(name)

    def _words(self):
        if self.tag not in ("style", "title"):
            for child in self.children:
                yield from [child] if isinstance(child, str) else child._words()
            yield "" if self.tag in ("b", "i", "em", "a", "sub", "sup", "code") else " "

    @property
    def text(self):
        return " ".join("".join(self._words()).split())

    @property
    def title(self):
        """The text of its <title>, which names a node of the diagram."""
        return "".join(self.find("title").children)

    def all(self, selector="", **attributes):
        """Descendants matching "tag", ".class", "tag.class" or "#id", with these attributes."""
        tag, *classes = selector.split(".")
        if tag.startswith("#"):
            tag, attributes = "", {"id": selector[1:], **attributes}
            classes = []
        return [
            element
            for element in self._descendants()
            if tag in ("", element.tag)
            and set(classes) <= set((element["class"] or "").split())
            and all(element[name.replace("_", "-")] == v for name, v in attributes.items())
        ]

    def find(self, selector="", **attributes):
        found = self.all(selector, **attributes)
        assert found, f"Nothing matches {selector} {attributes}"
        return found[0]

    def _descendants(self):
        for child in self.children:
            if isinstance(child, Element):
                yield child
                yield from child._descendants()


class _Parser(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.root = self._open = Element("", {})
        self.feed(html.replace("<wbr/>", ""))  # Not a gap between words, as other tags are.

    def handle_starttag(self, tag, attrs):
        element = Element(tag, {name: value or "" for name, value in attrs}, self._open)
        self._open.children.append(element)
        if tag not in VOID_TAGS:
            self._open = element

    def handle_endtag(self, tag):
        assert tag == self._open.tag, f"</{tag}> closes <{self._open.tag}>"
        self._open = self._open.parent

    def handle_data(self, data):
        self._open.children.append(data)


def parse(html):
    return _Parser(html).root


class FakeHost(NoBrowser):
    def __init__(self, fragment="", stored=(), embedded=False, hosted=(), course=None):
        super().__init__()
        self.fragment, self.embedded, self.url = fragment, embedded, "http://localhost/yard/"
        self.stored, self.hosted = dict(stored), dict(hosted)
        self.course = course or self.course
        self.handlers, self.downloads, self.others = {}, [], []

    def send(self, kind, payload):
        if kind == "fragment":
            self.fragment = payload["fragment"]
        elif kind == "download":
            self.downloads.append(payload)
        elif kind != "store":
            self.others.append((kind, payload))
        elif payload["value"] is None:
            self.stored.pop(payload["key"], None)
        else:
            self.stored[payload["key"]] = payload["value"]

    def on(self, kind, handler):
        self.handlers[kind] = handler

    async def fetch(self, url):
        if url not in self.hosted:
            raise TreeyardError(f"Could not download {url}.")
        return self.hosted[url]


class _Loop(asyncio.SelectorEventLoop):
    """Runs in another thread: once a browser test has run, Playwright's loop occupies this one."""

    _thread = ThreadPoolExecutor(1)

    def run_until_complete(self, work):
        return self._thread.submit(super().run_until_complete, work).result()


class Driver:
    """A page opened at a fragment. Each method returns once jobs have finished, if `settle`.

    An internal error fails the test unless `allow_faults`; a refusal shows in `notice`.
    """

    def __init__(self, fragment="", settle=True, allow_faults=False, **host):
        self.host = FakeHost(fragment, **host)
        self.settle, self.allow_faults = settle, allow_faults
        self.drawings = []
        self._loop = _Loop()
        self._page = Page(self.host, lambda drawing, batch: self.drawings.append(drawing))
        self._parsed = None, None
        self.ws = self._page.ws
        self._run(self._page.receive([]))

    def __del__(self):
        self._loop.close()

    def _run(self, work):
        self._loop.run_until_complete(work)
        if self.settle:
            self.finish_jobs()
        assert self.allow_faults or "went wrong inside" not in self.html, self.notice or self.text

    def abandon_jobs(self):
        self.ws.running = []
        self.finish_jobs()

    def finish_jobs(self, patience=None):
        self._loop.run_until_complete(self._page.settle(patience))

    @property
    def html(self):
        return self.drawings[-1].html

    @property
    def charts(self):
        """The charts on screen by name, as plain data."""
        return self.drawings[-1].charts

    @property
    def root(self):
        if self._parsed[0] is not self.html:
            self._parsed = self.html, parse(self.html)
        return self._parsed[1]

    @property
    def text(self):
        return self.root.text

    @property
    def notice(self):
        return self.ws.notice.text if self.ws.notice else ""

    def find(self, selector="", **attributes):
        return self.root.find(selector, **attributes)

    def all(self, selector="", **attributes):
        return self.root.all(selector, **attributes)

    def call(self, call, *values, drag=None):
        """Make a call from `do` or `sets`, with the values that a gesture would add."""
        self._run(self._page.receive([{"call": [*json.loads(call), *values], "drag": drag}]))

    def click(self, name):
        """Press the button with this text or "#id"."""
        buttons = [b for b in self.all() if b["data-do"] and name in (b.text, f"#{b['id']}")]
        assert buttons, f"There is no button {name!r}"
        assert buttons[0]["disabled"] is None, f"{name!r} is disabled"
        self.call(buttons[0]["data-do"])

    def set(self, option_name, text, drag=None):
        """Give the control of an option this value, written as in a link."""
        control = self.find(f"#set-{option_name}")
        control = control if control["data-do"] else control.find("input", value=text)
        assert control["disabled"] is None, f"{option_name} is disabled"
        self.call(control["data-do"], str(text), drag=drag)

    def go(self, fragment):
        self.host.fragment = fragment
        self._run(self.host.handlers["fragment"]({"fragment": fragment}))

    def upload(self, name, content, purpose="table"):
        data = content.encode() if isinstance(content, str) else content
        self._run(self.host.handlers["file"]({"name": name, "data": data, "purpose": purpose}))
