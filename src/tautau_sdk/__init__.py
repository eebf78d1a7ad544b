"""All that a submission imports. Standard library only. A kit's sdk/guide.md explains it."""

from tautau_sdk.context import Api, Context, Message, Models, Reply
from tautau_sdk.transport import ApiError, Response

__all__ = ["Api", "ApiError", "Context", "Message", "Models", "Reply", "Response"]
