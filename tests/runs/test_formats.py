"""What a released tautau stored must open whole. Each dump here stays as it was written."""

import sqlite3
from pathlib import Path

import pytest

DUMPS = Path(__file__).with_name("formats")


def test_a_run_of_format_1_is_reported_shown_regraded_and_exported(cli):
    (cli.folder / "run").mkdir()
    connection = sqlite3.connect(cli.folder / "run/run.db")
    connection.executescript((DUMPS / "run-1.sql").read_text())
    connection.close()
    for command in ("report", "regrade"):
        report = cli.json(command, "run")
        assert (report["score"], report["penalty"]) == (pytest.approx(2 / 3), 0)
        assert (len(report["client"]["held"]), report["client"]["messages"]) == (19, 2)
    assert "- expected" in cli("report", "run", "--show", "failed").out
    cli("export", "run", "--format", "tau2", "results.json")
    assert cli.json("report", "results.json")["score"] == pytest.approx(2 / 3)
