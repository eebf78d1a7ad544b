"""A mail thread: its last message, with the earlier ones quoted beneath."""

import re
import textwrap
from datetime import UTC
from email import message_from_bytes, policy
from email.headerregistry import Address
from email.message import EmailMessage

from tautau.evidence.artifact import Artifact, Person
from tautau.evidence.text.common import one_line, turns

_CLOSINGS = ("Thanks,", "Best,", "Cheers,", "Regards,")
WIDTH = 66


def render(artifact: Artifact) -> bytes:
    thread, lines = turns(artifact), list[str]()
    for number, turn in enumerate(thread):
        quoted = [f">{line}" if line[:1] in ("", ">") else f"> {line}" for line in lines]
        if quoted:
            last = thread[number - 1]
            quoted[:0] = ["", f"On {last.at:%a, %d %b %Y at %H:%M}, {_name(last.who)} wrote:", ""]
        closing = _CLOSINGS[(artifact.style + len(turn.who.name)) % len(_CLOSINGS)]
        body = textwrap.wrap(
            one_line(turn.text), WIDTH, break_long_words=False, break_on_hyphens=False
        )
        signature = [closing, f"{_name(turn.who)} | {one_line(turn.who.role)}"]
        lines = [
            *(f" {line}" if line[0] == ">" else line for line in body),
            "",
            *signature,
            *quoted,
        ]
    sender, message = thread[-1].who, EmailMessage()
    message["From"] = _address(sender)
    message["To"] = [_address(p) for p in (artifact.author, *artifact.to) if p != sender]
    message["Subject"] = "Re: " * (len(thread) > 1) + one_line(artifact.title)
    message["Date"] = thread[-1].at.replace(tzinfo=UTC)
    message["Message-ID"] = f"<{artifact.reference}.{artifact.style}@{_address(sender).domain}>"
    message.set_content("\n".join(lines) + "\n", cte="8bit")
    return message.as_bytes(policy=policy.SMTP)


def _name(person: Person) -> str:
    return one_line(person.name)


def _address(person: Person) -> Address:
    return Address(_name(person), addr_spec=person.email)


def read(data: bytes) -> list[str]:
    message = message_from_bytes(data, policy=policy.default)
    body = re.sub(r"(?m)^>+ ?", "", message.get_content().replace("\r\n", "\n"))
    paragraphs = (" ".join(part.split()) for part in body.split("\n\n"))
    return [f"{name}: {message[name]}" for name in ("From", "Date", "Subject")] + list(paragraphs)
