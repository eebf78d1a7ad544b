"""The client: who commissions the agent, and knows what nobody wrote down."""
