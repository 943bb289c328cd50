"""Predicted against observed success, one panel a log."""

from pathlib import Path

from matplotlib.figure import Figure

from bench.teaching.scores import Forecast, calibration

MIN_BIN = 30  # a smaller bin shows mostly noise


def draw(logs: dict[str, dict[str, list[Forecast]]], path: Path) -> None:
    figure = Figure(figsize=(4.2 * len(logs), 4.2), layout="constrained")
    for axes, (log, models) in zip(figure.subplots(1, len(logs), squeeze=False)[0], logs.items(), strict=True):
        axes.plot([0, 1], [0, 1], color="grey", linestyle=":", label="Perfect")
        for (model, forecasts), marker in zip(models.items(), "os^", strict=False):
            bins = [held for held in calibration(forecasts) if held.size >= MIN_BIN]
            axes.plot([held.predicted for held in bins], [held.observed for held in bins], marker=marker, label=model)
        axes.set(title=log, xlabel="Predicted success", ylabel="Observed success", xlim=(0, 1), ylim=(0, 1))
        axes.legend(loc="lower right", frameon=False)
    figure.savefig(path, dpi=110)
