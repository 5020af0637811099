"""The parameter tables of docs/library.md; `python -m tests.parameter_tables` rewrites them."""

from dataclasses import replace
from pathlib import Path

import treeyard as ty
from treeyard.estimators.ensembles import NOT_FOR_MEMBERS
from treeyard.settings import TreeSettings

PAGE = Path(__file__).parents[1] / "docs/library.md"
MARK = "<!-- Written from the declarations by `python -m tests.parameter_tables`. -->\n"
ENSEMBLES = {
    "Every ensemble": [ty.BaggingClassifier, ty.AdaBoostClassifier, ty.BoostingClassifier],
    "Bagging and forests": [ty.ForestClassifier],
    "AdaBoost and gradient boosting": [ty.AdaBoostClassifier, ty.BoostingClassifier],
    "Gradient boosting": [ty.BoostingClassifier],
}


def _table(title, settings):
    lines = [
        "",
        f"### {title}",
        "",
        "| Parameter | Default | Allowed | Meaning |",
        "|---" * 4 + "|",
    ]
    for setting in settings:
        defaults = setting.default if isinstance(setting.default, tuple) else [setting.default]
        default = " or ".join(f"`{value!r}`" for value in defaults)
        lines.append(f"| `{setting.name}` | {default} | {setting.allowed()} | {setting.help} |")
    return "\n".join(lines) + "\n"


def tables():
    tree = TreeSettings.declared()
    groups = {}
    for setting in tree.values():
        groups.setdefault(setting.group, []).append(setting)
    listed = set()
    for title, estimators in ENSEMBLES.items():
        first, *others = (own.parameters for own in estimators)
        shared = {name for name in first if all(name in own for own in others)} - listed
        groups[title] = [
            replace(
                setting,
                default=tuple(dict.fromkeys(e.parameters[name].default for e in estimators)),
            )
            for name, setting in first.items()
            if name in shared and (name not in tree or name in NOT_FOR_MEMBERS)
        ]
        listed |= shared
    return "".join(_table(title, settings) for title, settings in groups.items())


if __name__ == "__main__":
    before = PAGE.read_text(encoding="utf-8").partition(MARK)[0]
    PAGE.write_text(before + MARK + tables(), encoding="utf-8")
