"""Markup that the browser has already is not sent again."""

import re

from tests.playground.driver import Driver
from treeyard_playground.toolkit import h, region
from treeyard_playground.toolkit.pieces import PieceSender


def received(message, known):
    """The page that a browser holding the `known` pieces makes of a message."""
    known[message["first"] :] = message["pieces"]

    def filled(markup):
        return re.sub(r"<!--#(\d+)-->", lambda name: filled(known[int(name[1])]), markup)

    return filled(message["html"])


def test_a_piece_is_sent_once_wherever_it_stands():
    send, one = PieceSender().abridge, region("a", "one 🌳")
    pages = one, one, h("p"), region("b", one, region("c", "two")), region("c", "one 🌳")
    sent = [len(send(html)["pieces"]) for html in pages]
    assert sent == [1, 0, 0, 2, 0]


def test_text_cannot_pass_for_a_piece():
    message = PieceSender().abridge(h("p", "<!--2-->ab<!--#0-->", title="<!--1-->"))
    assert not message["pieces"]
    assert "<!--" not in message["html"]


def test_cutting_one_node_sends_a_small_part_of_the_tree():
    page, sender = Driver("data=titanic&max_depth=5"), PieceSender()
    whole = sum(map(len, sender.abridge(page.html)["pieces"]))
    page.go('data=titanic&max_depth=5&edits=[{"action":"collapse","path":[0,0,0,0]}]')
    assert 0 < sum(map(len, sender.abridge(page.html)["pieces"])) < whole / 3


def test_pages_arrive_whole_while_the_pieces_kept_stay_few(monkeypatch):
    monkeypatch.setattr("treeyard_playground.toolkit.pieces.MOST_KEPT", 50_000)
    page, sender, known, firsts = Driver(), PieceSender(), [], []
    for depth in (2, 4, 3, 5, 5, 1, 4):
        page.go(f"data=titanic&max_depth={depth}")
        message = sender.abridge(page.html)
        assert received(message, known) == re.sub(r"<!--\d+-->", "", page.html)
        firsts.append(message["first"])
    assert 1 < firsts.count(0) < len(firsts)
