"""Native controls. Those for an option honour the link's hidden and locked lists."""

from __future__ import annotations

import json
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from treeyard_playground.state.options import Option, plain
from treeyard_playground.state.workspace import Workspace
from treeyard_playground.toolkit.actions import do, set_option
from treeyard_playground.toolkit.html import Html, h
from treeyard_playground.toolkit.icons import icon as draw_icon
from treeyard_playground.toolkit.term_links import with_terms

_STATE: Any = object()


def button(
    label: str,
    call: str | None = None,
    *,
    kind: str = "",
    icon: str = "",
    key: str = "",
    help: str = "",
    **attributes: Any,
) -> Html:
    """A button that makes a call from `do` or `sets`.

    `kind` is any of "primary", "quiet", "small", "link" and "icon" (which hides the label).
    `key`, such as "c" or "Control+z", presses it from anywhere and is listed under Keys.
    """
    hint = help or (label if "icon" in kind else "")
    if key:
        hint = f"{hint or label} ({key.replace('Control', 'Ctrl').title()})"
    return h(
        "button.button",
        icon and draw_icon(icon),
        h("span.text", label),
        type="button",
        class_=kind,
        data_do=call,
        aria_keyshortcuts=key or None,
        title=hint or None,
        **attributes,
    )


def shortcut(key: str, label: str, call: str) -> Html:
    """A key for an action that has no button in sight."""
    return button(label, call, key=key, hidden=True)


def autoplay(call: str) -> Html:
    """While this is on the page, autoplay.js makes the call about once a second."""
    return h("button", type="button", hidden=True, id="autoplay", data_do=call)


def field(name: str, label: str, widget: Html, help: str = "", shown: Any = None) -> Html:
    """A label, with the current value if `shown`, over the widget whose id is `name`."""
    return h(
        "div.field",
        h("div.field-head", h("label", label, for_=name), shown and h("span.field-value", shown)),
        widget,
        help and h("p.help", with_terms(help), id=f"{name}-help"),
        data_field=name,
    )


def choice_list(choices: Mapping[Any, Any], value: Any, format: Callable[[Any], str]) -> list[Html]:
    """The options of a select. A mapping in place of a label makes a titled group."""
    return [
        h("optgroup", choice_list(label, value, format), label=key)
        if isinstance(label, Mapping)
        else h("option", label, value=format(key), selected=bool(key == value))
        for key, label in choices.items()
    ]


def _wiring(ws: Workspace, option: Option[Any], call: str | None = None) -> dict[str, Any]:
    return {
        "id": f"set-{option.name}",
        "data_do": call or do(set_option, option.name),
        "disabled": ws.locked(option.name),
        "aria_describedby": f"set-{option.name}-help" if option.help else None,
    }


def _labelled(ws: Workspace, option: Option[Any], widget: Html, shown: Any = None) -> Html:
    if ws.hidden(option.name):
        return Html()
    return field(f"set-{option.name}", option.label, widget, option.help, shown)


def select(
    ws: Workspace,
    option: Option[Any],
    choices: Mapping[Any, Any] | None = None,
    *,
    value: Any = _STATE,
    call: str | None = None,
) -> Html:
    """A drop-down list.

    Here and below, `choices` and `value` stand in for the option's own when they depend on the
    data, and `call` is made, with the new text, in place of setting the option.
    """
    value = ws[option] if value is _STATE else value
    items = choice_list(option.choices if choices is None else choices, value, option.format)
    return _labelled(ws, option, h("select", items, **_wiring(ws, option, call)))


def segmented(
    ws: Workspace,
    option: Option[Any],
    choices: Mapping[Any, str] | None = None,
    *,
    value: Any = _STATE,
) -> Html:
    """Two to four short choices side by side."""
    if ws.hidden(option.name):
        return Html()
    value = ws[option] if value is _STATE else value
    radios = (
        h(
            "label",
            h(
                "input",
                type="radio",
                name=option.name,
                value=option.format(key),
                checked=bool(key == value),
                disabled=ws.locked(option.name),
                data_do=do(set_option, option.name),
            ),
            h("span", label),
        )
        for key, label in (option.choices if choices is None else choices).items()
    )
    return h(
        "div.segmented",
        radios,
        id=f"set-{option.name}",
        role="radiogroup",
        aria_label=option.label,
        title=option.help or None,
    )


def tick_box(label: Any, checked: bool, call: str, **attributes: Any) -> Html:
    """A tick box that is not an option of its own."""
    box = h("input", type="checkbox", checked=bool(checked), data_do=call, **attributes)
    return h("label.tick", box, h("span", label))


def toggle(
    ws: Workspace,
    option: Option[Any],
    *,
    value: Any = _STATE,
) -> Html:
    """A tick box for a flag."""
    if ws.hidden(option.name):
        return Html()
    wiring = _wiring(ws, option)
    checked = ws[option] if value is _STATE else value
    return h(
        "div.field",
        tick_box(option.label, checked, wiring.pop("data_do"), **wiring),
        option.help and h("p.help", with_terms(option.help), id=wiring["aria_describedby"]),
    )


def slider(
    ws: Workspace,
    option: Option[Any],
    stops: Sequence[Any] | None = None,
    *,
    value: Any = _STATE,
    shown: str | None = None,
    typed: bool = False,
    call: str | None = None,
) -> Html:
    """A slider that applies as it moves; one drag is one step to undo.

    It covers the option's range, or just `stops`, which must then include the value.
    With `typed`, the value shown is a box that takes any number, on the slider or beyond it.
    """
    value = ws[option] if value is _STATE else value
    shown = plain(value) if shown is None else shown
    scale: dict[str, Any]
    if stops is None:
        scale = {"min": option.low, "max": option.high, "step": option.step, "value": value}
    else:
        texts = json.dumps([option.format(stop) for stop in stops], separators=(",", ":"))
        scale = {"min": 0, "max": len(stops) - 1, "value": stops.index(value), "data_stops": texts}
    widget = h("input", type="range", aria_valuetext=shown, **scale, **_wiring(ws, option, call))
    if not typed:
        return _labelled(ws, option, widget, shown)
    is_number = isinstance(value, int | float)
    box = h(
        "input",
        type="text",
        inputmode="decimal",
        value=option.format(value) if is_number else "",
        placeholder=None if is_number else shown,
        autocomplete="off",
        aria_label=f"{option.label}, typed",
        **_wiring(ws, option, call) | {"id": f"type-{option.name}"},
    )
    return _labelled(ws, option, widget, box)


def entry(
    ws: Workspace,
    option: Option[Any],
    *,
    value: Any = _STATE,
    placeholder: str = "",
) -> Html:
    """A box to type in, applied on Enter or on leaving it. None shows as the placeholder."""
    value = ws[option] if value is _STATE else value
    numeric = option.step is not None
    widget = h(
        "input",
        type="number" if numeric else "text",
        value="" if value is None else option.format(value),
        min=option.low,
        max=option.high,
        step=(1 if isinstance(option.step, int) else "any") if numeric else None,
        placeholder=placeholder or None,
        autocomplete="off",
        **_wiring(ws, option),
    )
    return _labelled(ws, option, widget)
