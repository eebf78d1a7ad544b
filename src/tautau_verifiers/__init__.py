"""verifiers finds an environment by a top-level module's name: `vf-eval tautau-verifiers`."""

from tautau.adapters.verifiers import TautauEnv, TautauHarness, TautauTaskset

__all__ = ["TautauEnv", "TautauHarness", "TautauTaskset"]
