from tautau.evidence.handbook import read_back, write_handbook


def test_reading_back_notices_a_changed_or_missing_fact(shop, tmp_path):
    facts, values = shop.business.rulebook.facts, shop.values
    window, fee = facts["returns.window"], facts["cancel.fee"]
    other = next(value for value in window.kind.values if value != values[window.id])
    text = shop.handbook.replace(window.statement(values[window.id]), window.statement(other))
    write_handbook(text.replace(fee.statement(values[fee.id]), ""), tmp_path)
    found = read_back(facts.values(), tmp_path)
    wrong = {name: read for name, read in found.items() if read != [values[name]]}
    assert wrong == {"returns.window": [other], "cancel.fee": []}
