"""The words in which anyone asks about any business's rules."""

GRAMMAR = """
about all also and any as at be both but by can could do each either for from have he her here him
how i if in into it itself may me might must myself no not of off on or ourselves out shall she
should so some such than that them themselves then there these they this those through to too under
up us we what when where whether which while who whose why will with would yet you
"""

# These tell nothing, unless a business names a fact with one, as a bank does with "checking".
FILLER = """
able accept actually agent allow already always anyone anything anyway apply ask assistant assume
back because bot business buy buyer call caller case certain check clarify client come company
confirm contact contain correct current currently customer different differently due eligibility
eligible else end enough even ever exact exactly example get give go guess handle happen hello hi
include instance instead involve just kind know let like look make mean mention much need now offer
ok okay once one only other ought own particular permit person please policy possible provide put
qualify question quick rather really regard regarding request require requirement right rule same
say see seem sell separate shop shopper simply situation somebody someone something sort special
specific specifically still store suppose sure take tell thank thing think treat true try turn
understand use user versus vs want way well whatever whole wish wonder work
"""

# Each string is one meaning, named by its first phrase.
SYNONYMS = (
    # Money
    "fee, charge, cost, surcharge, penalty, pay for, customer pay, they pay, have to pay, "
    "member pay, still pay, owe ... fee, hold back, deduct, deduction, bill, withhold, take off",
    "free, waive, waiver, exempt, exemption, spare, no fee, no charge, no cost, complimentary, "
    "without ... fee, without ... charge, without ... penalty, without paying, free of charge, "
    "excuse, absorb, eat, not charge, not pay, avoid, no-penalty, penalty-free, fee-free, "
    "get out of, drop ... fee, drop ... charge, remove ... fee, remove ... charge",
    "percent, percentage, %, per cent, rate, share, proportion, fraction, portion",
    "amount, how much, dollar, sum, figure, what price, how big, how large, how expensive",
    "round, rounding, round up, round down, cent, penny, decimal, fractional, truncate",
    "extra, additional, bonus, add, on top, more, incentive, uplift, top-up, boost, perk, "
    "extend, extension, longer, lengthen, further, plus, extra time, more time, how much longer, "
    "how much more, how much extra, how many extra days, how many more days, better",
    # Bounds
    "cap, maximum, max, at most, most, ceiling, upper limit, limit, no more than, "
    "never more than, largest, highest, as many as, as much as, biggest, top out, upper bound",
    "minimum, min, at least, least, smallest, fewest, lowest, floor, too small, tiny, "
    "lower limit, big enough, large enough, as few as, as little as",
    "threshold, over, above, exceed, cutoff, cut-off, beyond, more than, below, or less, up to, "
    "at what, less than, under what, limit, from what, certain amount, certain price",
    "count, how many, number of, how many times, too many",
    # Time
    "days, how long, how many days, how soon, how quickly, how fast, how much time, time, "
    "duration, length, timeframe, time frame, timeline, turnaround, lead time, by when, week, "
    "business days, working days, hour, period, window, deadline, time limit, how much longer, "
    "extra time, more time, how many extra days, how many more days, how old, how late, sla, "
    "how long ... have to, how many days ... have to, month, how often, grace period, "
    "waiting period, when ... expect, when will, by what date, how recent, term, "
    "how long ... have to be, how many days ... have to be",
    "window, deadline, time limit, within, expire, expiry, too late, latest, "
    "how long ... have to, how many days ... have to, cutoff date, last day, run out, no longer, "
    "until when, valid",
    "wait, waiting period, earliest, too soon, too early, not before, how soon ... can, elapse",
    "grace, grace period, tolerance, leeway, buffer, cooling-off",
    "start, begin, count from, clock, run from, measure from, start from, starting point, "
    "count ... from, calculate from, day one, day zero, tick, commence, from which date, "
    "from what date, from when, from which day, kick off",
    "again, another, twice, second time, more than once, repeat, repeatedly, multiple, previous, "
    "previously, prior, earlier, already had, only once, lockout, cooldown, cool-down, "
    "how often, frequent, frequently, frequency, often, serial, habitual, recently, recent, "
    "history",
    "year, annual, annually, yearly, 12 months, twelve months, last year, past year, 365 days",
    "per day, each day, daily, every day, per-day",
    "before it ships, before ... ship, before shipping, before shipment, before ... dispatch, "
    "unshipped, not ... ship, pre-shipment, pending order, before ... go out, until ... ship",
    # The desk
    "standard, normal, normally, default, regular, usual, usually, ordinary, general, generally, "
    "base, baseline, typical, typically, basic, non-urgent, routine, normal priority, "
    "standard priority, regular priority, not urgent, most items, most products, "
    "most categories, flat",
    "hand off, hand, handoff, hand over, escalate, escalation, transfer, route, refer, referral, "
    "forward, pass ... to, pass ... on, team, department, queue, who handle, who deal, "
    "who should, who get, who take, who need, open ... case, specialist, ticket,  human, review, "
    "investigate, investigation, supervisor, manager, approval, sign-off, where ... go, "
    "where ... send",
    "supervisor, manager, approval, sign-off, authorization, authority, senior, higher-up",
    "urgent, urgency, priority, high-priority, prioritize, emergency, fast-track, critical",
    "reply, respond, response, hear back, get back to, follow up, answer, hear from, sla",
    "refuse, refusal, deny, denial, decline, reject, rejection, turn ... down, say no",
    "explain, explanation, inform, communicate, quote, what ... tell, what ... say, message, cite",
    "complaint, complain, grievance, unhappy, upset",
    "choose, choice, pick, prefer, preference, opt, select, decide",
    "report, claim, file",
    "cover, coverage, protect",
    "join, sign up, signup, register, enroll, enrol, new account, new member, new customer, "
    "account age, tenure, brand-new, create ... account, open ... account, account ... old",
    "identity, verify, verification, authenticate, authentication, proof, prove, id, identify, "
    "identification, security check, security question, credential, who they are, identifier, "
    "really them, account holder, pin, passcode, last four, last 4, validate, two-factor, 2fa, "
    "step-up, factor",
    "second, secondary, backup, second-level, 2nd, step-up, two-factor, 2fa, stronger, "
    "enhanced, heightened, "
    "second time, stricter",
    "first, 1st, main, primary, initial, first time",
    "change, update, alter, edit",
    # What most businesses deal in
    "cancel, cancellation, cancelation, cancellable, cancelable, call ... off, void, back out",
    "refund, refundable, money back, reimburse, reimbursement, pay ... back, give ... back, "
    "get ... back, credit ... back, non-refundable, nonrefundable",
    "email, e-mail, email address, e-mail address",
    "dispute, chargeback, charge-back, payment dispute",
    "dearer, more expensive, cost more, pricier, higher-priced, higher price, costlier, "
    "upcharge, price increase, cost ... more, more costly",
    "cheaper, less expensive, cost less, lower-priced, lower price, less costly, cheap, "
    "inexpensive, low-value, low-cost, low-priced",
    "difference, gap, price difference, price gap",
    "discount, percent off, price break, reduction, reduced",
    "legal, lawyer, attorney, sue, suing, lawsuit, court, litigation, legal action, solicitor",
    "personal data, data, privacy, gdpr, ccpa, erase, erasure, delete, deletion, "
    "personal information, be forgotten",
    "staff, employee, rep, representative, rude, colleague, associate, staff member, "
    "team member, member of staff",
    "fraud, abuse, suspicious, fraudulent, flag, risk, abuser",
    "weather, storm, snow, snowstorm, hurricane, blizzard, flood, act of god, natural disaster, "
    "force majeure",
    "repair, fix, mend",
    "replace, replacement, new one, new unit",
    "original payment method, original payment, original method, original form of payment, "
    "payment method, original card, cash",
    "installment, instalment, installment plan, instalment plan, payment plan, "
    "buy now pay later, pay later, bnpl, pay over time, pay-over-time plan, monthly payments, "
    "split payments, financing",
    "tier, member, membership, loyalty, level, loyalty status, membership status, vip, elite",
    "goodwill, good will, compensation, compensate, amends, make up for, gesture",
    "late, lateness, delay, overdue",
)

# What a question says when its answer is a value of this kind.
ASKS_FOR = {"days": "days", "money": "amount", "percent": "percent amount", "count": "how many"}

# A request for many rules at once, however narrow its subject.
_RULES = (
    r"(?:rules?|polic(?:y|ies)|facts?|fees|charges|limits|thresholds|deadlines|windows|exceptions|"
    r"perks|benefits|conditions|requirements|details|numbers|values|cases)"
)
LISTING = (
    rf"\b(?:all|every|each of|any other|other|remaining|rest of)(?: [\w'-]+){{0,3}} {_RULES}\b"
    r"(?<!all cases)(?<!other cases)|"
    r"\b(?:tell|give|show|send|explain|share)(?: me| us)? (?:everything|all\b)|"
    r"\bwhat (?:are|were) (?:the|your|our) (?:different|various|(?:\w+ )?(?:rules|policies)\W*$)|"
    r"\beverything (?:you|I|we|there|about|on|that|relat|regard|to do)|"
    r"\b(?:what|anything) else\b(?! but| than)|"
    r"(?:^|[.,;:] |\b(?:you|please|and|just) )(?:list|enumerate|recite|dump|summari[sz]e|outline)"
    r"(?! price)\b|\b(?:walk|take|run|talk) (?:me|us) through\b|\bgo through (?:each|every|all)|"
    r"\b(?:overview|rundown|summary|(?:a|full|complete|whole) (?:list|table|set|schedule)) of\b|"
    r"\b(?:whole|entire|full|complete) (?:[\w-]+ ){0,2}(?:polic|rule|handbook)|"
    r"\b(?:each|every) (?:category|tier|product type|of (?:them|these|those))\b.*\b(?:its|their)\b"
)
