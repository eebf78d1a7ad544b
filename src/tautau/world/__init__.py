"""Records, tools, tasks, messages and environments. Nothing here touches the network."""
