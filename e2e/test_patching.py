"""Patching the page in place must give the document that parsing the HTML would."""

import random

from treeyard_playground.toolkit.pieces import PieceSender, piece

FIRST_WRONG_PATCH = """async (steps) => {
    const source = document.querySelector("script[src$='/page.js']").src;
    const { patchPage } = await import(new URL("lib/patch.js", source));
    const expected = document.createElement("template");
    for (const [html, message] of steps) {
        expected.innerHTML = html.replaceAll(/<!--\\d+-->/g, "");
        patchPage(message, true);
        const page = document.getElementById("page");
        if (!page.isEqualNode(expected.content.firstChild)) return [html, page.outerHTML];
    }
    return null;
}"""


def drawing(draw):
    def node(path):
        inside = piece(f"<rect></rect><text>{draw.randrange(3)}</text>" * draw.randrange(3))
        return f'<g data-path="{path}" transform="scale({draw.randrange(2)})">{inside}</g>'

    nodes = "".join(map(node, draw.sample(range(4), draw.randrange(4))))
    return f'<div id="tree" class="diagram-window">{piece(f"<svg>{nodes}</svg>")}</div>'


def children(draw, depth, ids):
    def child():
        name, tag = draw.randrange(14), draw.choice(["div", "section", "input", "text", "tree"])
        named = f' id="n{name}"' if draw.random() < 0.5 and name not in ids else ""
        ids.add(name)
        if tag == "tree" and tag not in ids:
            ids.add(tag)
            return drawing(draw)
        if tag in ("text", "tree"):
            return f"t{draw.randrange(3)}"
        if tag == "input":
            return f'<input{named} type="{draw.choice(["text", "checkbox"])}">'
        inside = children(draw, depth + 1, ids) if depth < 3 else ""
        look = draw.choice(["", ' class="a"', ' class="b"'])
        return f"<{tag}{named}{look}>{draw.choice([str, piece])(inside)}</{tag}>"

    return "".join(child() for _ in range(draw.randrange(5)))


def test_any_page_can_be_patched_into_any_other_even_by_a_new_worker(new_app, site_url):
    draw, sender, steps = random.Random(1), PieceSender(), []
    for _ in range(3000):
        if draw.random() < 0.1:
            sender = PieceSender()
        html = f'<div id="page">{children(draw, 0, set())}</div>'
        steps.append((html, sender.abridge(html)))
    tab = new_app()
    tab.page.goto(f"{site_url}?start=click")
    assert tab.page.evaluate(FIRST_WRONG_PATCH, steps) is None
