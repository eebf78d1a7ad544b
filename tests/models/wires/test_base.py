import json

import pytest

from tautau.models.wires.base import named


@pytest.mark.parametrize("kind", ["a\n\ndata: {}", "a\r\nb", "\ud800", "é", None, ["x"]])
def test_whatever_a_server_calls_an_event_it_is_passed_on_as_one(kind):
    name, data, *rest = named({"type": kind}).decode("ascii").splitlines()
    assert name.startswith("event: ") and rest == [""]
    assert json.loads(data.removeprefix("data: ")) == {"type": kind}
