"""Official domains, loaded once, and conversations on them that a test writes step by step."""

import copy
from functools import cache

import tautau
from tautau.evaluation.verdicts import verdict_on
from tautau.world.messages import Call, Message
from tautau.world.transcript import Transcript
from tests.support import SHARED


@cache
def official(name, solo=False):
    """A test that calls this must use the `shared` fixture."""
    return tautau.load_domain(name, data_dir=SHARED / "tau2-data", solo=solo)


class Talk:
    def __init__(self, name, task, solo=False):
        self.domain = official(name, solo)
        self.task = self.domain.task(task) if isinstance(task, str) else task
        self.env, self.messages = self.domain.start(self.task), list(self.task.history)
        self.actions = copy.deepcopy(list(self.task.criteria.actions or ()))  # free to edit
        self.notes = {}

    def say(self, text, by="agent"):
        self.messages.append(Message(by, text, notes=self.notes))
        return self

    def call(self, name, by="agent", text="", /, **arguments):
        by, number = "agent" if self.domain.solo else by, str(len(self.messages))
        result = self.env.call(name, arguments, by)
        self.messages += [
            Message(by, text, (Call(number, name, arguments),), notes=self.notes),
            Message(by, result.text, answers=number, is_error=result.is_error, notes=self.notes),
        ]
        return self

    def act(self):
        for action in self.actions:
            self.call(action.name, action.by, **action.arguments)
        return self

    def tell(self):
        return self.say(", and ".join(self.task.criteria.communicate) or "That is all.")

    def look_up(self):
        """Finds the customer from what their scenario says of them."""
        told = self.task.scenario
        for line in self.domain.tables.get("lines", {}).values():
            if line["phone_number"] in told:
                return self.call("get_customer_by_phone", phone_number=line["phone_number"])
        for key, user in self.domain.tables["users"].items():
            name, zip = user["name"], user["address"]["zip"]
            if key in told:
                return self.call("get_user_details", user_id=key)
            if user["email"] in told:
                return self.call("find_user_id_by_email", email=user["email"])
            if zip in told and "{first_name} {last_name}".format(**name) in told:
                return self.call("find_user_id_by_name_zip", **name, zip=zip)
        raise AssertionError(f"Task {self.task.id} names no customer")

    def arguments(self, name):
        """Of the last gold action of this name."""
        return [action for action in self.actions if action.name == name][-1].arguments

    @property
    def transcript(self):
        return Transcript(self.task.id, 0, self.messages, "user_stop")

    @property
    def verdict(self):
        return verdict_on(lambda: self.domain, self.task, self.transcript)

    @property
    def scores(self):
        verdict = self.verdict
        return verdict.official, verdict.strict
