import tautau
from tests.support import calling, in_turn

VALIDATE = """
import glob, yaml
from harbor.models.task.task import Task
from harbor.models.task.verifier_mode import resolve_verifier_environment_definition as verifier
from harbor.utils.trajectory_validator import TrajectoryValidator

for folder in (tasks := glob.glob("tasks/*")):
    assert Task.is_valid_dir(folder), folder
    task = Task(folder)
    assert verifier(task.config, task.paths).bundled_tests  # so its image holds nothing sealed
    services = yaml.safe_load(open(f"{folder}/environment/docker-compose.yaml"))["services"]
    assert {task.config.artifacts[0].service, task.config.verifier.collect[0].service} == {"desk"}
    assert "environment" not in services["main"]
    assert "OPENAI_API_KEY" in services["desk"]["environment"]
for path in (trajectories := glob.glob("atif*/*/agent/trajectory.json")):
    assert (validator := TrajectoryValidator()).validate(path), validator.errors
print(len(tasks), len(trajectories))
"""


def test_harbor_accepts_our_tasks_and_trajectories(cli, run_in, serve, data_dir):
    cli("new", "business", "bistro")
    cli("harbor", "shop-03@private", "bistro@1", "--out", "tasks")
    cli("harbor", "retail", "--user-llm", "gpt-4.1", "--data-dir", data_dir, "--out", "tasks")
    cli("build", "shop@7", "--builder", "reference", "--num-tasks", 2, "--out", "built")
    cli("export", "built", "--format", "atif", "atif-1")
    # Both sides call tools here, and the agent thinks aloud.
    agent = in_turn({**calling("get_users", {}), "reasoning_content": "Look first."}, "Done.")
    customer = in_turn(calling("check_notifications", {}), "Hello.", "###STOP###")
    models = {"agent_llm": "openai/a", "agent_llm_args": {"api_base": serve(agent).url}}
    models |= {"user_llm": "openai/u", "user_llm_args": {"api_base": serve(customer).url}}
    tautau.run("mock", num_tasks=1, data_dir=data_dir, out=cli.folder / "dual", **models)
    cli("export", "dual", "--format", "atif", "atif-2")
    assert run_in("harbor", "python", "-c", VALIDATE).stdout.split() == ["3", "3"]
