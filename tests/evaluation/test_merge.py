import pytest
from hypothesis import given
from hypothesis import strategies as st

from tautau.errors import InputError
from tautau.evaluation.merge import merge
from tautau.runs.shards import Shard
from tautau.runs.store import Store
from tests.running import fill, script, settings_for


@given(st.integers(1, 9), st.integers(0, 20), st.integers(0, 1))
def test_shards_counted_from_0_or_1_cover_the_work_once(count, more, first):
    work = range(count + more)
    shares = [Shard.parse(f"{first + n}/{count}").of(work) for n in range(count)]
    assert sorted(each for share in shares for each in share) == list(work)
    assert max(map(len, shares)) - min(map(len, shares)) <= 1


@pytest.fixture
def run(tmp_path, retail, serve):
    url, usual = serve(script()).url, {"num_tasks": 5, "num_trials": 2, "llm_log": "latest"}
    return lambda name, **more: fill(tmp_path / name, retail, settings_for(url, **usual | more))


async def test_merged_shards_are_the_run_of_one_process(run, tmp_path, cli):
    whole, talks = await run("whole")
    parts = [await run(f"part{n}", shard=f"{n}/3", max_concurrency=n) for n in (1, 2, 3)]
    assert [(part["shard"], len(held)) for part, held in parts] == [
        ("1/3", 4),
        ("2/3", 4),
        ("3/3", 2),
    ]
    merged = cli.json("merge", "part3", "part1", "part2", "--out", "merged")
    assert {key: merged[key] for key in whole} == whole | {"run": "merged"}
    with Store.open(tmp_path / "merged") as store:
        assert store.task_ids() == list("01234")
        held = [store.transcript(attempt) for _, attempt in sorted(store.latest().items())]
    assert [talk.messages for talk in held] == [talk.messages for talk in talks]
    assert len(list((tmp_path / "merged/artifacts").iterdir())) == 10


async def test_what_is_not_one_whole_run_is_refused_with_the_reason(run, tmp_path):
    shards = {"a": "1/2", "b": "2/2", "zero": "0/2", "third": "2/3", "whole": None}
    for name, shard in shards.items():
        await run(name, shard=shard, num_tasks=3, num_trials=1)
    await run("seed", shard="2/2", num_tasks=3, num_trials=1, seed=1)
    for names, said in {
        "a": "missing: 2/2",
        "a a": "named twice",
        "a b zero": "both shard 2/2",
        "a third": "is shard 2/3",
        "a whole": "without --shard",
        "a seed": "differ in --seed",
    }.items():
        with pytest.raises(InputError, match=said):
            merge([tmp_path / name for name in names.split()], tmp_path / "out")
    with Store.open(tmp_path / "b", write=True), pytest.raises(InputError, match="in use"):
        merge([tmp_path / "a", tmp_path / "b"], tmp_path / "out")
    assert not (tmp_path / "out").exists()
    with pytest.raises(InputError, match="5 cannot be shared among 6"):
        await run("empty", shard="1/6")


def test_shards_of_a_private_seed_must_share_its_secret(cli):
    assert "a secret of its own" in cli.error("run", "-d", "shop@private", "--shard", "1/2")
