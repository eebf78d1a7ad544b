"""The official mobile carrier. The agent acts on the account, and the customer on the phone."""
