import ast
import json
import re

import pytest

from tautau.domains.registry import BUSINESSES, load_domain
from tautau.engagement.building.scenarios import read_scenarios
from tautau.engagement.kit.guide import guide
from tautau.evaluation.settings import Settings


@pytest.mark.parametrize("name", [*(each for each in BUSINESSES if each != "bank"), "bank.cards"])
def test_the_examples_make_a_scenario_that_the_business_accepts(name):
    domain = load_domain(f"{name}@7")
    words = guide(domain, 60)
    data = ast.literal_eval(re.search(r"`message.data` is:\s+```python(.*?)```", words, re.S)[1])
    rows = re.findall(r"^\| `(\w+)` \| `(.*)` \| .*\|$", words.partition("| Example |")[2], re.M)
    request = {key: json.loads(example) for key, example in rows[:7]}
    assert all(request.values()) and {"opens_with", "mistaken", "at_first"} <= request.keys()
    script = {"identity": data["details"], "requests": [{"intent": data["intent"], **request}]}
    file = json.dumps({"script": script}).encode()
    [scenario] = read_scenarios("guide", file, domain, Settings(domain=domain.name))
    assert len(scenario.script.identity) == 2


def test_an_official_domain_hears_nothing_of_scripted_customers(retail):
    assert "## Scripted customers" not in guide(retail, 60)
