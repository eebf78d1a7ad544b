import json
import time
from email.utils import formatdate

import pytest

from tautau.models.keys import redact
from tautau.models.trouble import QUOTED, failure, failure_within, message_in


def error(message, **more):
    return json.dumps({"error": {"message": message, **more}})


@pytest.mark.parametrize(
    ("status", "text", "trouble"),
    [
        (429, error("Rate limit reached"), "throttled"),
        (429, error("Too many tokens, please wait before trying again."), "throttled"),
        (429, error("Request too large for gpt-4.1 on tokens per min"), "rejected"),
        (429, error("Pay", code="project_spend_limit_exceeded"), "fatal"),
        (429, error("Cap", details={"error_code": "enforced_spend_limit_reached"}), "fatal"),
        (400, error("Your credit balance is too low"), "fatal"),
        (400, f"[{error('API key not valid. Please pass a valid API key.')}]", "fatal"),
        (400, error("prompt is too long: 9 tokens > 8 maximum"), "overflow"),
        (400, error("The input token count exceeds the maximum number of tokens"), "overflow"),
        (403, error("Input token count must be less than the context length"), "overflow"),
        (500, error("the request exceeds the available context size"), "overflow"),
        (403, error("Your input was flagged"), "rejected"),
        (422, error("Bad field, in: What is my credit balance?"), "rejected"),
        (403, error("Not in your country"), "fatal"),
        (404, "No such model", "fatal"),
        (529, error("Overloaded"), "transient"),
        (204, "", "transient"),
    ],
)
def test_an_error_is_read_by_its_words_as_well_as_its_status(status, text, trouble):
    assert failure(status, text, {}).trouble == trouble


@pytest.mark.parametrize(
    ("reported", "trouble"),
    [
        ({"code": 429, "message": "Upstream"}, "throttled"),
        ({"code": 402, "message": "Pay"}, "fatal"),
        ({"type": "rate_limit_error"}, "throttled"),
        ({"type": "invalid_request_error"}, "rejected"),
        ({"code": "context_length_exceeded"}, "overflow"),
        ("it broke", "transient"),
    ],
)
def test_an_error_inside_a_success_is_read_alike(reported, trouble):
    assert failure_within(reported).trouble == trouble


@pytest.mark.parametrize(
    "text",
    [
        error("Out of order"),
        f"[{error('Out of order')}]",
        '{"error": "Out of order"}',
        '{"object": "error", "message": "Out of order"}',
        '{"detail": "Out of order"}',
        "<html>\r\n<h1>Out of\r\norder</h1></html>",
    ],
)
def test_the_servers_message_is_found_wherever_it_stands(text):
    assert message_in(text) == "Out of order"


def test_a_routers_error_has_its_providers_words_too():
    assert message_in(error("Provider failed", metadata={"raw": "Why"})) == "Provider failed: Why"


@pytest.mark.parametrize(
    ("text", "headers", "wait"),
    [
        ("", {"retry-after": "7"}, 7),
        ("", {"retry-after": "7", "retry-after-ms": "6500"}, 6.5),
        ("", {"retry-after": "Wed, 21 Oct 2015 07:28:00 GMT"}, 0),
        ("", {"retry-after": "-1"}, None),
        (error("Please try again in 250ms."), {}, 0.25),
        (error("Please retry in 21.5s."), {"retry-after": "soon"}, 21.5),
    ],
)
def test_the_wait_that_a_server_asks_for(text, headers, wait):
    assert failure(429, text, headers).retry_after == wait


def test_a_server_that_says_not_to_wait_is_believed():
    tomorrow = failure(429, "Daily limit", {"retry-after": formatdate(time.time() + 86400)})
    assert tomorrow.trouble == "fatal" and "a wait of 86," in str(tomorrow)
    assert failure(500, "", {"x-should-retry": "false"}).trouble == "lasting"
    assert failure(402, "", {"retry-after": "1"}).trouble == "throttled"


def test_no_part_of_a_key_survives_the_cut_of_a_long_message():
    key = "sk-proj-Ab3_9xY+z/Q7Lm2Nn8Pp4Rr6Tt0Vv"
    for length in range(QUOTED - len(key) - 5, QUOTED + 5):
        said = redact(message_in(error(f"{'! ' * QUOTED}"[:length] + key)), {"api_key": key})
        assert said.strip("! …") in ("", "[key]")
