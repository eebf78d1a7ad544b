"""Mock's records. Loading through these models gives the form that the official hash covers."""

from typing import Literal

from pydantic import BaseModel

Status = Literal["pending", "completed"]


class Task(BaseModel):
    task_id: str
    title: str
    description: str | None = None
    status: Status


class User(BaseModel):
    user_id: str
    name: str
    tasks: list[str]


class Database(BaseModel, extra="forbid"):
    tasks: dict[str, Task]
    users: dict[str, User]


class Notification(BaseModel, extra="forbid"):
    notification_id: str
    message: str
    status: Literal["unread", "read"] = "unread"
    task_id: str | None = None


class Inbox(BaseModel, extra="forbid"):
    notifications: dict[str, Notification] = {}
