"""Each case's concepts known over the better simple tutor's, one panel a flow."""

from pathlib import Path

from matplotlib.figure import Figure

from bench.teaching.learners import KINDS
from bench.teaching.yardstick import Case

TICKS = (0.5, 0.7, 1, 1.5, 2, 3)


def draw(flows: dict[str, list[Case]], day: int, path: Path) -> None:
    figure = Figure(figsize=(9, 4), layout="constrained")
    panels, rows = figure.subplots(1, len(flows), sharex=True, sharey=True, squeeze=False)[0], list(KINDS)
    for axes, (flow, cases) in zip(panels, flows.items(), strict=True):
        axes.axvline(1, color="grey", linestyle=":")
        for place, course in enumerate(dict.fromkeys(case.course for case in cases)):
            shown = [case for case in cases if (case.course, case.day) == (course, day) and not case.finished]
            heights = [rows.index(case.who[0]) + (place - 1) / 5 for case in shown]
            axes.scatter([case.ratio for case in shown], heights, marker="os^"[place], s=22, label=course)
        axes.set(title=flow, xscale="log", xlabel=f"Known on day {day}, over the better simple tutor")
        axes.set_xticks(TICKS, map(str, TICKS))
        axes.minorticks_off()
    panels[0].set_yticks(range(len(rows)), [f"{kind} (held out)" if KINDS[kind].held_out else kind for kind in rows])
    panels[0].invert_yaxis()
    panels[-1].legend(loc="center right", frameon=False)
    figure.savefig(path, dpi=110)
