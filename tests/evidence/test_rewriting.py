import json
import re
from dataclasses import replace

import pytest

from tautau.evidence.readback import read_back
from tautau.evidence.render import write
from tautau.evidence.rewriting import TRIES, rewrite


class Editor:
    """Plays the model: each edit serves one try, and the last serves the rest."""

    def __init__(self, *edits):
        self.edits, self.asked = edits, []

    async def __call__(self, messages):
        self.asked.append(list(messages))
        edit = self.edits[min(len(messages) // 2, len(self.edits)) - 1]
        return f"```json\n{json.dumps(edit(json.loads(messages[1]['content'])['texts']))}\n```"


def each(edit):
    return lambda texts: [edit(text) for text in texts]


chatty = each(lambda text: f"Well now. {text}")


@pytest.fixture
def one(core):
    """A mail that gives a sum of money."""
    entry = next(
        entry
        for entry in core.artifacts
        if entry.artifact.kind == "email_thread"
        and any(claim.role == "current" and "$" in claim.shown for claim in entry.claims)
    )
    return replace(core, artifacts=(entry,))


async def test_a_faithful_rewrite_reads_back_and_is_paid_for_once(core, tmp_path):
    editor = Editor(chatty)
    made, tally = await rewrite(core, editor, "m", print)
    assert (tally.kept, tally.cached) == (0, 0) and tally.rewritten == len(editor.asked) > 130
    write(made, tmp_path / "evidence")
    assert read_back(made, tmp_path / "evidence") == []
    assert b"Well now." in (tmp_path / "evidence/mail_001.eml").read_bytes()

    again, tally = await rewrite(core, editor, "m", print)
    assert again.digest == made.digest != core.digest and tally.cached == len(editor.asked)


@pytest.mark.parametrize(
    ("edit", "complaint"),
    [
        (each(lambda text: re.sub(r"\$\d", "$98", text)), "should give"),
        (each(lambda text: f"{text} Add $1.23 on Sundays."), "nothing supports"),
        (each(lambda text: f"{text} Staff must wear hats."), "lays down a rule"),
        (each(lambda text: f"It is not so that {text}"), "negation"),
        (each(lambda text: "Hello."), "does not say"),
        (lambda texts: texts[1:], "is not a JSON array"),
        (each(len), "is not a JSON array"),
    ],
)
async def test_an_unfaithful_rewrite_is_sent_back_and_then_dropped(one, edit, complaint):
    stubborn = Editor(edit)
    made, tally = await rewrite(one, stubborn, "stubborn", print)
    assert (made.digest, tally.kept, len(stubborn.asked)) == (one.digest, 1, TRIES)
    assert complaint in stubborn.asked[-1][-1]["content"]

    made, tally = await rewrite(one, Editor(edit, chatty), "teachable", print)
    assert made.digest != one.digest and tally.rewritten == 1
