import pytest

from tautau.domains.official.arithmetic import evaluate
from tautau.world.tools import Invalid


@pytest.mark.parametrize("expression", ["9**9**9", "(" * 900, "1" * 5000, "...", "()", "1/0"])
def test_arithmetic_refuses_what_has_no_value_or_no_end(expression):
    with pytest.raises(Invalid):
        evaluate(expression)
