"""Options and controls made from the library's declared settings."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from treeyard.errors import TreeyardError
from treeyard.settings import Setting, TreeSettings
from treeyard_playground.state.options import Option
from treeyard_playground.state.workspace import Workspace
from treeyard_playground.toolkit.controls import entry, select, slider, toggle
from treeyard_playground.toolkit.html import Html

# An option's value while the user has not overridden a preset. None is a real value of settings.
UNSET: Any = ...

LONGEST_SLIDER = 100

# The library allows more, but each fold is another fit that the page would have to wait for.
HIGHEST = {"cv_folds": 200}


def _option_for(setting: Setting, follows: tuple[Option[Any], ...]) -> Option[Any]:
    setting = replace(setting, high=HIGHEST.get(setting.name, setting.high))

    def parse(text: str) -> Any:
        try:
            value = setting.parse(text.strip() or "none")
        except TreeyardError:
            raise TreeyardError(f"Use {setting.allowed()}.") from None
        return float(value) if setting.kind is float and isinstance(value, int) else value

    numeric = setting.kind in (int, float)
    return Option(
        setting.name,
        UNSET,
        parse,
        setting.format,
        setting.label,
        setting.help,
        low=setting.low if numeric else None,
        step=(1 if setting.kind is int else 0.01) if numeric else None,
        group="Tree",
        follows=follows,
    )


class SettingOptions:
    """An option for each of a tree's settings, under that setting's name.

    `follows` gives, by name, the options that reset a setting when they change.
    """

    def __init__(self, follows: Mapping[str, tuple[Option[Any], ...]]) -> None:
        self.settings = TreeSettings.declared()
        self.options = {
            name: _option_for(setting, follows.get(name, ()))
            for name, setting in self.settings.items()
        }

    def __getitem__(self, name: str) -> Option[Any]:
        return self.options[name]

    def chosen(self, ws: Workspace, *, without: tuple[str, ...] = ()) -> dict[str, Any]:
        """The values that the user has set, as keyword arguments of the class."""
        values = (
            (name, ws[option]) for name, option in self.options.items() if name not in without
        )
        return {name: value for name, value in values if value is not UNSET}

    def control(
        self,
        ws: Workspace,
        name: str,
        value: Any,
        choices: Mapping[str, str] | None = None,
        typed: bool = False,
        most: int | None = None,
    ) -> Html:
        """The control for one setting, showing the `value` in force. A slider ends at `most`."""
        setting, option = self.settings[name], self.options[name]
        if setting.kind is bool:
            return toggle(ws, option, value=value)
        if setting.kind is float:
            return entry(ws, option, value=value, placeholder=setting.none)
        named = choices or setting.choices
        none: dict[Any, str] = {None: setting.none} if setting.none else {}
        if setting.kind is str:
            return select(ws, option, {**none, **named}, value=value)
        words = [*named, *none]
        usual_high = setting.usual_high or min(setting.high, LONGEST_SLIDER)
        low, high = int(setting.low), int(most or usual_high)
        numbers: set[Any] = {*range(low, high + 1, max(1, high // LONGEST_SLIDER))} | {high}
        if value not in words:
            numbers.add(value)
        shown = setting.in_words(value)
        # "No limit" and "All" lie beyond every number; "Default" is no larger than any.
        first = [None] if setting.none == "Default" else []
        stops = [*first, *sorted(numbers), *(word for word in words if word not in first)]
        return slider(ws, option, stops, value=value, shown=shown, typed=typed)
