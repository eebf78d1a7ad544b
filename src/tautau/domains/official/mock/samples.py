"""Made-up mock records for a builder's kit. None of them is in the official data."""

from tautau.domains.official.mock.records import Database, Inbox
from tautau.world.data import freeze
from tautau.world.domain import Samples

_ERRANDS = {"Ada Sample": "Water the ferns", "Ben Example": "Order printer paper"}


def samples() -> Samples:
    tasks, users = {}, {}
    for number, (name, title) in enumerate(_ERRANDS.items(), 101):
        task, user = f"task_{number}", f"user_{number}"
        tasks[task] = {"task_id": task, "title": title, "status": "pending"}
        users[user] = {"user_id": user, "name": name, "tasks": [task]}
    note = {"notification_id": "notif_101", "message": "The ferns are dry.", "task_id": "task_101"}
    database = Database.model_validate({"tasks": tasks, "users": users})
    inbox = Inbox.model_validate({"notifications": {"notif_101": note}})
    return Samples(freeze(database.model_dump() | inbox.model_dump()))
