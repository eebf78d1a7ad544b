"""A builder's job: the kit, the ways out of the sandbox, and sealed scoring."""
