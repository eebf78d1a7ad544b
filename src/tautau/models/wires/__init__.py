"""The three formats in which models are called: Chat Completions, Responses and Messages."""

from tautau.models.wires.base import Wire
from tautau.models.wires.chat import CHAT
from tautau.models.wires.messages import MESSAGES
from tautau.models.wires.responses import RESPONSES

WIRES: dict[str, Wire] = {wire.name: wire for wire in (CHAT, RESPONSES, MESSAGES)}

__all__ = ["CHAT", "MESSAGES", "RESPONSES", "WIRES", "Wire"]
