"""An agent on a domain's tasks: converse, store, grade, report."""
