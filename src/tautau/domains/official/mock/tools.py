"""Mock's tools: the agent's on the to-do list, and the customer's on their inbox."""

from typing import Annotated

from pydantic.json_schema import SkipJsonSchema

from tautau.domains.official import common
from tautau.domains.official.common import Listing, formed
from tautau.domains.official.mock.records import Notification, Status, Task, User
from tautau.world.data import Json
from tautau.world.records import Records
from tautau.world.tools import Toolkit, about, found

tools = Toolkit(checked=False)
user_tools = Toolkit(checked=False)


@tools.write("POST /v1/users/{user_id}/tasks", Task)
def create_task(
    db: Records,
    user_id: Annotated[str, about("Whose task it is.")],
    title: Annotated[str, about("A short name for it.")],
    description: Annotated[str | SkipJsonSchema[None], about("More about it.")] = None,
) -> Json:
    """Add a pending task to a user's list."""
    user = _edit(db, "users", user_id)
    task_id = f"task_{len(list(db.all('tasks'))) + 1}"
    given = {"task_id": task_id, "title": title, "description": description, "status": "pending"}
    task = db.put("tasks", task_id, formed(Task, given))
    user["tasks"].append(task_id)
    return task


@tools.read("GET /v1/users", Listing[User])
def get_users(db: Records) -> list[Json]:
    """List every user, with the ids of their tasks."""
    return list(db.all("users"))


@tools.write("PUT /v1/tasks/{task_id}/status", Task)
def update_task_status(
    db: Records,
    task_id: Annotated[str, about("Which task.")],
    status: Annotated[Status, about("What its status becomes.")],
) -> Json:
    """Mark a task as pending or completed."""
    task = _edit(db, "tasks", task_id)
    task["status"] = status
    return task


tools.read(common.TRANSFERS)(common.transfer_to_human_agents)


@tools.backstage
def assert_number_of_tasks(db: Records, user_id: str, expected_number: int) -> bool:
    return len(_edit(db, "users", user_id)["tasks"]) == expected_number


@tools.backstage
def assert_task_status(db: Records, task_id: str, expected_status: str) -> bool:
    return bool(_edit(db, "tasks", task_id)["status"] == expected_status)


@user_tools.read()
def check_notifications(db: Records) -> list[Json]:
    """Read your inbox."""
    return list(db.all("notifications"))


@user_tools.write()
def dismiss_notification(
    db: Records, notification_id: Annotated[str, about("Which notification.")]
) -> str:
    """Mark one of your notifications as read."""
    _edit(db, "notifications", notification_id)["status"] = "read"
    return f"Notification {notification_id} dismissed"


@user_tools.backstage
def add_notification(
    db: Records, notification_id: str, message: str, task_id: str | None = None
) -> Json:
    given = {"notification_id": notification_id, "message": message, "task_id": task_id}
    return db.put("notifications", notification_id, formed(Notification, given))


@user_tools.backstage
def assert_notification_status(db: Records, notification_id: str, expected_status: str) -> bool:
    return bool(_edit(db, "notifications", notification_id)["status"] == expected_status)


def _edit(db: Records, table: str, key: str) -> Json:
    found(db.get(table, key), f"{table.removesuffix('s').capitalize()} {key} not found")
    return db.edit(table, key)
