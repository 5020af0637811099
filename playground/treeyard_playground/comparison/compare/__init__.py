"""The Compare view: every model on the same rows."""

from __future__ import annotations

from treeyard_playground.comparison.compare import curves, importance, leaderboard, regions
from treeyard_playground.comparison.results import results, status
from treeyard_playground.toolkit import Html, Workspace, h, join


def render(ws: Workspace) -> Html:
    figures = [h("div.contest", leaderboard.render(ws), curves.render(ws))]
    # What lies below the first screen must not delay the first points of the curves.
    others = results(ws)[1:]
    if not others or any(each.run.n_steps > 1 or each.run.done for each in others):
        figures += [regions.render(ws), importance.render(ws)]
    return join(status(ws, leaderboard.cross_validates(ws)), figures)
