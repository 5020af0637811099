"""A slider through numbered things, with buttons to step and to play."""

from __future__ import annotations

from functools import partial

from treeyard_playground.dataset import DATA, TARGET
from treeyard_playground.parts import VIEW
from treeyard_playground.state.options import OPTIONS
from treeyard_playground.toolkit import (
    Html,
    Option,
    Workspace,
    action,
    autoplay,
    button,
    do,
    h,
    join,
    options,
    sets,
    slider,
)

MOST_STOPS = 500

# The name of the option that is stepping by itself.
PLAYED = options.text("played", kept="nowhere", follows=(DATA, TARGET, VIEW))


@action
def play(ws: Workspace, name: str, last: int) -> None:
    """Take the next step, or start again from the first, and go on until the last."""
    option = OPTIONS[name]
    step = ws[option] + 1 if ws[option] < last else 1
    ws.change({option: step, PLAYED: name if step < last else ""})


@action
def keep_playing(ws: Workspace, name: str, last: int) -> None:
    if ws[PLAYED] == name:
        play(ws, name, last)


def _player(ws: Workspace, option: Option[int], last: int) -> Html:
    main = partial(button, kind="primary", key="p", id="play", disabled=ws.locked(option.name))
    if ws[PLAYED] != option.name:
        return main("Play", do(play, option.name, last), icon="play")
    pause = main("Pause", sets(PLAYED, ""), icon="pause")
    return join(pause, autoplay(do(keep_playing, option.name, last)))


def step_button(ws: Workspace, option: Option[int], label: str, to: int, last: int) -> Html:
    """At either end it stays enabled to the browser, which would otherwise drop the focus."""
    icon = label.split()[0].lower()
    return button(
        label,
        sets(option, min(max(to, 1), last)),
        kind="icon",
        icon=icon,
        key={"previous": ",", "next": "."}[icon],
        id=f"{icon}-{option.name}",
        aria_disabled=not 1 <= to <= last,
        disabled=ws.locked(option.name),
    )


def stepper(ws: Workspace, option: Option[int], value: int, last: int) -> Html:
    stops = sorted({*range(1, last, -(-last // MOST_STOPS)), value, last})
    noun = option.label.lower()
    return h(
        "section.card.stepper",
        _player(ws, option, last),
        step_button(ws, option, f"Previous {noun}", value - 1, last),
        slider(ws, option, stops, value=value, shown=f"{value:,} of {last:,}"),
        step_button(ws, option, f"Next {noun}", value + 1, last),
        aria_label=f"Step through each {noun}",
    )
