"""`--max-cost`, through whole runs."""

import pytest

from tautau.errors import InputError
from tests.running import fill, script, settings_for
from tests.support import Raw, completion

A_CENT_A_CALL = {"input_cost_per_token": 0, "output_cost_per_token": 0.0001}


def cost(report):
    return sum(role["cost"] for role in report["usage"].values())


async def test_a_run_stops_between_conversations_and_goes_on_with_more(tmp_path, retail, serve):
    server = serve(script())
    usual = {"args": A_CENT_A_CALL, "num_tasks": 20, "max_concurrency": 20}
    report, talks = await fill(tmp_path, retail, settings_for(server.url, max_cost=0.8, **usual))
    dearest = max(len(talk.usage) + 1 for talk in talks) / 100
    assert 0.8 <= cost(report) + 1e-9 < 0.8 + dearest
    assert cost(report) == pytest.approx(len(server.requests) / 100)
    assert report["conversations"]["graded"] == len(talks) < 20
    assert "--max-cost is $0.8" in report["stopped"]

    again, _ = await fill(tmp_path, retail, settings_for(server.url, max_cost=0.8, **usual))
    assert cost(again) == cost(report)
    report, _ = await fill(tmp_path, retail, settings_for(server.url, max_cost="inf", **usual))
    assert (report["conversations"]["graded"], report["stopped"]) == (20, None)


async def test_a_cost_that_is_unknown_is_never_taken_for_nothing(tmp_path, retail, serve):
    server = serve(lambda request: Raw(200, completion(script()(request), usage=None)))
    with pytest.raises(InputError, match=r"price of openai/mock-agent is not known"):
        await fill(tmp_path, retail, settings_for(server.url, max_cost=1))
    report, talks = await fill(
        tmp_path, retail, settings_for(server.url, A_CENT_A_CALL, max_cost=1)
    )
    assert len(talks) <= 3 and "states no usage" in report["stopped"]
