import json
import math
import threading
import warnings

import gymnasium
import pytest
from gymnasium.utils.env_checker import check_env

import tautau
from tautau.adapters import gym
from tautau.cli import tau2_flags
from tests import playback
from tests.official import official
from tests.support import Raw, calling, in_turn


def action(move, as_json=False):
    if not move.get("tool_calls"):
        return move["content"]
    name, arguments = playback.call_in(move)
    written = f"{name}({', '.join(f'{key}={value!r}' for key, value in arguments.items())})"
    return json.dumps({"name": name, "arguments": arguments}) if as_json else written


def model(role, server):
    return {
        f"{role}_llm": "openai/m",
        f"{role}_llm_args": {"api_base": server.url},
        "retry_delay": 0,
    }


def test_gymnasium_accepts_both_sides(serve):
    agent = model("agent", serve(lambda request: "Go on."))
    for name, options in ((gym.AGENT_ID, {}), (gym.USER_ID, agent)):
        with gymnasium.make(name, domain="shop", **options) as env, warnings.catch_warnings():
            warnings.simplefilter("error", UserWarning)
            check_env(env.unwrapped)
    assert gym.USUAL_MODEL == tau2_flags.USUAL_MODEL


def test_the_rewards_are_those_of_a_run_with_no_thread_and_no_gold():
    threads = threading.active_count()
    with gymnasium.make("tau-bench-v0", domain="shop@7") as env:
        for number, known in enumerate(playback.known()):
            observation, info = env.reset(options={"task_id": known.task_id})
            assert observation == f"user: {known.opening}"
            steps = [env.step(action(move, as_json=number % 2)) for move in known.moves]
            assert {step[1:4] for step in steps[:-1]} == {(0, False, False)}
            *_, reward, terminated, truncated, info = steps[-1]
            assert (reward, terminated, truncated) == (known.reward, True, False)
            assert min(info["reward_parts"].values()) == reward
            assert "task" not in info
            assert "expected" not in info["reward_info"]
            assert threading.active_count() <= threads
        assert len({env.reset()[1]["task_id"] for _ in range(10)}) > 1
        assert env.reset(seed=3)[0] == env.reset(seed=3)[0]


def test_tau2s_arguments_and_actions_on_an_official_domain(data_dir, serve):
    options = {"domain": "retail", "task_id": "69", "data_dir": data_dir, "reveal_gold": True}
    user = model("user", serve(lambda request: "Cancel it."))
    with gymnasium.make("tau-bench-v0", all_messages_as_observation=True, **options, **user) as env:
        _, info = env.reset()
        assert info["task"].criteria.actions
        assert info["tools"][-1].openai_schema["function"]["name"] == "done"
        assert env.step(" ")[0].startswith("Invalid action")
        assert "\nassistant: {not json}\nuser: Cancel it." in env.step("{not json}")[0]
        seen = env.step("cancel_pending_order(1, reason='no longer needed', order_id='#W2417020')")[
            0
        ]
        assert (
            "cancel_pending_order(order_id='#W2417020', reason='no longer needed')\ntool: {" in seen
        )
        *_, reward, terminated, _, info = env.step("done()")
        assert (reward, terminated) == (1, True)
        assert json.loads(info["simulation_run"])["termination_reason"] == "agent_stop"
    with gymnasium.make(
        "tau-bench-v0", domain="retail", split="test", data_dir=data_dir, **user
    ) as env:
        drawn = {env.reset(seed=seed)[1]["task_id"] for seed in range(8)}
        assert drawn <= {
            task.id for task in tautau.load_domain("retail", data_dir=data_dir).tasks("test")
        }


def test_solo_mode_and_the_customers_side(data_dir, serve):
    options = {"domain": "mock", "task_id": "create_task_1", "data_dir": data_dir}
    arguments = {"user_id": "user_1", "title": "Important Meeting"}
    with gymnasium.make("tau-bench-v0", solo_mode=True, **options) as env:
        assert "Important Meeting" in env.reset()[1]["ticket"]
        env.step(json.dumps({"name": "create_task", "arguments": arguments}))
        assert env.step("done()")[1:3] == (1, True)
    agent = serve(in_turn(calling("create_task", arguments), "It is made.", Raw(400)))
    with gymnasium.make("tau-bench-user-v0", **options, **model("agent", agent)) as env:
        observation, info = env.reset()
        assert observation.startswith("assistant: Hi!")
        assert "Important Meeting" in info["scenario"]
        assert env.step("Make a task.")[0] == "assistant: It is made."
        assert env.step("###STOP###")[1:3] == (1, True)


def test_an_outage_truncates_with_no_reward_and_a_bad_key_raises(serve):
    server = serve(in_turn("Hello.", *[Raw(500)] * 5, Raw(401)))
    with gymnasium.make("tau-bench-v0", domain="shop", **model("user", server)) as env:
        env.reset()
        _, reward, terminated, truncated, info = env.unwrapped.step("Yes?")
        assert math.isnan(reward)
        assert (terminated, truncated, info["failure"][:8]) == (False, True, "provider")
        with pytest.raises(tautau.Ungradable, match="No episode can be held"):
            env.reset()


def test_a_vector_calls_its_models_at_once_and_resets_itself(serve):
    together = threading.Barrier(4, timeout=60)
    server = serve(lambda request: f"Number {together.wait()}.")
    envs = gymnasium.make_vec("tau-bench-v0", 4, domain="shop", **model("user", server))
    observations, infos = envs.reset(seed=0)
    assert len(set(observations)) == len(set(infos["task_id"])) == 4
    assert observations in envs.observation_space
    _, rewards, terminated, _, _ = envs.step(["done()"] * 4)
    assert (list(rewards), list(terminated)) == ([0] * 4, [True] * 4)
    observations, _, terminated, _, again = envs.step(envs.action_space.sample())
    assert not terminated.any()
    assert set(again["task_id"]).isdisjoint(infos["task_id"])
    envs.close()


def test_a_customer_is_shown_only_the_tools_that_its_task_gives(data_dir, serve):
    options = {"domain": "banking_knowledge", "data_dir": data_dir}
    with gymnasium.make(gym.USER_ID, **options, **model("agent", serve(in_turn("Hi.")))) as env:
        tasks = official("banking_knowledge").tasks()
        for task in (min(tasks, key=lambda task: len(task.user_tools)), tasks[0]):
            shown = env.reset(options={"task_id": task.id})[1]["user_tools"]
            assert {tool.name for tool in shown} == set(task.user_tools)
