"""The words in which anyone asks about any business's rules."""

IGNORED = """
about actually already also always and any anyone anything apply as ask assume at back be because
both but by can case certain check clarify confirm correct could customer caller client do each
either else even ever exact exactly example for from get give go guess handle happen have he hello
here hi how i if in instance into it just kind know let like make may me mean might much must need
no not of off ok okay on one only or other out own particular person please policy put question
quick really right rule same say shall she should simply situation so some someone somebody
something sort specific specifically still such suppose sure take tell than thank that them then
there these they thing think this those through to too treat true try under understand up us user
versus vs want way we well what whatever when where whether which while who whose why will wish
with wonder work would yet you agent assistant bot shopper buyer currently current see come
"""

SYNONYMS = (
    "fee, charge, cost, surcharge, penalty, pay for",
    "free, waive, waiver, exempt, exemption, spare, no fee, no charge, no cost, complimentary",
    "percent, percentage, %",
    "days, how long, how many days, how soon, how quickly, how fast",
    "amount, how much, dollar, $",
    "count, how many, number of",
)

# What a question says when its answer is a value of this kind.
ASKS_FOR = {"days": "days", "money": "amount", "percent": "percent amount", "count": "how many"}
