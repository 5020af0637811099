"""Links that between them show every view and panel."""

from treeyard_playground.parts import PARTS
from treeyard_playground.take_away import OFFERS

# Few trees and rounds, since the markup is the same for many.
SMALL = "max_depth=2&" + "&".join(
    f"{name}.n_estimators=5" for name in ("bagging", "forest", "adaboost", "boosting")
)
SECTIONS = "open=cut,arithmetic,criteria,merges,surrogates,rows,cp_table,what_if"
SCREENS = [
    *(f"view={part.name}" for part in PARTS if part.place == "view" and part.name != "tree"),
    *(f"panel={part.name}&{SECTIONS}" for part in PARTS if part.place == "side"),
    *(f"view=export&take={name}" for name in OFFERS if name != "report"),
    *(f"view=inside&look_at={name}" for name in ("adaboost", "boosting", "instability")),
    f"criterion=chaid&input=island&{SECTIONS}&detail=full&ccp_alpha=0.1",
    "form=rules&hide_test=true&lock=criterion",
    "view=assess&target=body_mass_g",
]
LESSON = "lesson=impurity&step=2"

DIALOGS = [part.name for part in PARTS if part.place == "dialog"]
