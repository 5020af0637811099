"""Runs the page in the worker, and keeps its Bokeh document in step with the browser's copy."""

import asyncio
import json
from typing import Any

import js
import panel
from bokeh.core.json_encoder import serialize_json
from bokeh.core.serialization import Serializer
from bokeh.document import Document
from bokeh.document.events import DocumentChangedEvent, DocumentPatchedEvent, MessageSentEvent
from pyodide.ffi import create_once_callable

from treeyard_playground.app import create_app
from treeyard_playground.surface import browser_document
from treeyard_site.worker.host import BrowserHost, from_browser

BROWSER = "browser"  # Marks the changes that came from there, so that they are not sent back.


class Session:
    """What shell/worker.js calls. No exception escapes, so none can leave the page frozen."""

    def __init__(self, host: BrowserHost, document: Document) -> None:
        self._host = host
        self._document = document
        self._events: list[Any] = []
        host.post(type="render", document=serialize_json(document.to_json(deferred=False)))
        # It remembers every model that it has sent. One serves for good, as none ever leaves.
        self._serializer = Serializer(references=document.models.synced_references, deferred=False)
        document.on_change(self._record)

    def receive(self, kind: str, payload: Any) -> None:
        self._host.dispatch(kind, from_browser(payload))

    def apply_patch(self, patch: str) -> None:
        try:
            self._document.apply_json_patch(json.loads(patch), setter=BROWSER)  # type: ignore[arg-type]
        except Exception as error:
            self._host.report(error)

    def _record(self, event: DocumentChangedEvent) -> None:
        if event.setter == BROWSER or not isinstance(event, DocumentPatchedEvent):
            return
        # Encode now, while the models are as the event left them; send a turn's changes together.
        self._events.append(self._serializer.encode(event))
        if isinstance(event, MessageSentEvent):
            self._flush()  # The browser can act on it while Python goes on.
        elif len(self._events) == 1:
            js.queueMicrotask(create_once_callable(self._flush))

    def _flush(self) -> None:
        if self._events:
            self._host.post(type="patch", patch=serialize_json({"events": self._events}))
            self._events = []


async def start(context: Any, browser: Any) -> Session:
    host = BrowserHost(context, browser)
    panel.config.exception_handler = host.report
    asyncio.get_running_loop().set_exception_handler(
        lambda _, details: host.report(details.get("exception") or RuntimeError(details["message"]))
    )
    document = browser_document()
    page: Any = panel.panel(create_app(host))
    document.add_root(page.get_root(document))
    return Session(host, document)
