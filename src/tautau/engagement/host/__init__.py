"""What the host serves to a sandbox: the client's REST API and the gateway to models."""
