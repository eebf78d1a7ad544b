"""Troubleshooting. Each layer gives an outcome if the call ends there, and None if it is sound."""

from collections.abc import Callable

from tautau.domains.generated.common.desk import days_after
from tautau.domains.generated.mobile.rulebook import lines, plans, roaming
from tautau.domains.generated.mobile.rulebook.case import MobileCase
from tautau.domains.generated.mobile.rulebook.desk import DESK, line_intent, teams
from tautau.domains.generated.mobile.rulebook.phone import APNS, PHONE, SIZES
from tautau.policy.facts import Fact, Kind, Policy, Section, count, days, either, money, one_of
from tautau.policy.rules import Intent, Outcome, Write, do, refuse
from tautau.world.gold import Tell

Layer = Callable[[Policy, MobileCase], Outcome | None]

REFRESH = "refresh_line"  # the one remedy that is the agent's own
_REMEDIES = {
    "reseat_sim": "reseating the SIM card",
    "reinstall_esim": "reinstalling the eSIM",
    "reset_network_settings": "resetting the network settings",
    "select_network": "selecting the network manually",
    "update_carrier_settings": "updating the carrier settings",
    "clear_app_cache": "clearing the cache of the phone's apps",
    REFRESH: "refreshing the line from our side",
}
_RESET, _UPDATE = "reset_network_settings", "update_carrier_settings"
# What would cure each fault. The carrier prescribes just one.
CURES = {
    "card": ("reseat_sim", _UPDATE, REFRESH),
    "esim": ("reinstall_esim", _RESET, REFRESH),
    "service": ("select_network", _RESET, _UPDATE, REFRESH),
    "data": (_RESET, _UPDATE, REFRESH),
    "speed": ("clear_app_cache", "select_network", _RESET, REFRESH),
    "messages": ("clear_app_cache", _RESET, _UPDATE, REFRESH),
    "calls": ("select_network", _UPDATE, REFRESH),
}


def _remedies(fault: str) -> Kind[str]:
    return one_of(**{name: _REMEDIES[name] for name in CURES[fault]})


FAULTS = Section(
    "Troubleshooting",
    """One fault can hide another, so every call about a fault begins with the steps for
service. A call about no service needs only those. Missed calls need the steps for calls next.
No data needs the steps for mobile data next; slow data and picture messages need those too,
and then their own.

Take the steps in order, and stop where one ends the call. Change only what a step calls for:
every other setting stays as the customer has it. Looking is always safe, and so is a restart.
Restoring a line, refreshing a line and entering an APN take effect only once the phone has
been restarted, so have it restarted after each.

A stubborn fault has one prescribed remedy. Try no other. If the fault outlasts it, hand the
call off as unresolved, and leave in place whatever was changed. If all the steps pass and
nothing was changed on the phone or the line, refuse the request, since nothing is wrong.
Otherwise it is completed.""",
    governs=PHONE.intents,
)
TEAM = {
    layer: FAULTS.row(
        f"faults.team.{layer}",
        teams("network", "devices", "engineering"),
        f"An unresolved fault with {words} goes to {{}}.",
    )
    for layer, words in {
        "service": "the SIM or the signal",
        "data": "mobile data",
        "speed": "speed",
        "messages": "picture messages",
        "calls": "incoming calls",
    }.items()
}
REPEATS = FAULTS.limit(
    "faults.repeats",
    count(2, 5),
    "An unresolved fault is an urgent case if the line has had {} or more recent fault reports.",
)

SERVICE = Section(
    "Troubleshooting: service",
    """First, before anything is changed on the phone, read the line. If it is suspended for
anything but an unpaid bill, refuse. If it is suspended as unpaid, follow the rule on unpaid
lines. Second, and also before anything is changed on the phone, read the line's coverage.
During an outage, refuse, and tell the date by which service is expected back. Third, if
airplane mode is on, have it turned off. Fourth, if the SIM is locked, follow the rule on
locked SIMs. Fifth, if no SIM is detected, try the remedy for the line's kind of SIM. If there
is still none, follow the rule on dead SIMs, and for any SIM card that you order, tell the date by
which it will arrive, as for a replacement. Sixth, if the network mode is 2G, which we have shut
down, have it set to the mode prescribed for the handset. Seventh, if there are still no bars, try
the remedy for a lost signal.""",
    governs=PHONE.intents,
)
UNPAID = SERVICE.fact(
    "service.unpaid",
    either(
        "deal with it there and then, exactly as a request to restore the line, and if it is "
        "restored carry on with the steps",
        "refuse, and tell the customer the amount owed on the bill",
    ),
    "When a call about a fault finds the line suspended as unpaid, {}.",
)
OUTAGE_DAYS = {
    kind: SERVICE.row(
        f"service.outage_days.{kind}",
        days(*bounds),
        f"Service is expected back by {{}} after the start of {words}.",
    )
    for kind, words, bounds in (
        ("planned", "planned maintenance", (2, 5)),
        ("unplanned", "an unplanned outage", (3, 10)),
    )
}
LOCKED = SERVICE.fact(
    "service.locked_sim",
    either(
        "take the second proof of identity, unlock it from our side and carry on",
        "hand the call to the security team",
    ),
    "When the phone says that the SIM is locked, {}.",
)
SIM_REMEDY = {
    kind: SERVICE.fact(
        f"service.sim_remedy.{kind}",
        _remedies(kind),
        f"The remedy for {words} that is not detected is {{}}.",
    )
    for kind, words in (("card", "a SIM card"), ("esim", "an eSIM"))
}
DEAD_SIM = SERVICE.fact(
    "service.dead_sim",
    either(
        "order a new one of the same kind, free and with no other check, which completes the call",
        "hand the call off as an unresolved fault with the SIM",
    ),
    "When a SIM is dead, being still undetected after its remedy, {}.",
)
_MODES = {"automatic": "automatic", "5G": "5G", "LTE": "LTE"}
MODE = {
    True: SERVICE.fact(
        "service.mode.5g_handset",
        one_of(**_MODES),
        "The network mode prescribed for a handset that supports fifth-generation service is {}.",
    ),
    False: SERVICE.fact(
        "service.mode.older_handset",
        one_of(automatic="automatic", LTE="LTE"),
        "The network mode prescribed for a handset without fifth-generation support is {}.",
    ),
}
SIGNAL_REMEDY = {
    place: SERVICE.fact(
        f"service.remedy.{place}",
        _remedies("service"),
        f"The remedy for a lost signal {words} is {{}}.",
    )
    for place, words in (("home", "in the home country"), ("abroad", "abroad"))
}

DATA = Section(
    "Troubleshooting: mobile data",
    """First, if mobile data is off, have it turned on. Second, if the phone is abroad and the
line has roaming off, follow the rule on that. Third, if the phone is abroad and its data
roaming is off, have it turned on. Fourth, if the line's data is used up, sell the rescue
top-up, at the plan's price for each GB. No other rule on top-ups applies to it. Fifth, if the
APN is rejected, have the one for the kind of account entered. The phone keeps every APN that
is entered, so try no other. Sixth, if a speed test still finds no connection, try the remedy
for mobile data.""",
    governs=("no_data", "slow_data", "picture_messages"),
)
ROAMING_OFF = DATA.fact(
    "data.roaming_off",
    either(
        "switch it on for the usual fee, with no pass and no other check, and carry on",
        "refuse, since roaming must be arranged before the trip",
    ),
    "When a call about a fault finds the phone abroad and the line's roaming off, {}.",
)
RESCUE = DATA.fact("data.rescue_top_up", count(1, 5), "The rescue top-up is {} GB.")
APN = {
    kind: DATA.fact(
        f"data.apn.{kind}",
        one_of(**{name: name for name in names}),
        f"The APN for a {kind} account is {{}}.",
    )
    for kind, names in APNS.items()
}
DATA_REMEDY = DATA.fact(
    "data.remedy", _remedies("data"), "The remedy for mobile data that will not connect is {}."
)

SPEED = Section(
    "Troubleshooting: speed",
    """Run a speed test first, and again after each change. Stop as soon as one reaches the
plan's minimum speed.

First, if the line is past fair use, refuse, and tell the cycle's end date. Second, if the
network mode is 3G, have it set to the mode prescribed for the handset. Third, have data saver
and the VPN turned off, where they are on, one at a time in the prescribed order. Fourth, try
the remedy for slow data.""",
    governs=("slow_data",),
)
MINIMUM_SPEED = {
    plan: SPEED.limit(
        f"speed.minimum.{plan}",
        count(low, low + 9),
        f"The minimum speed on the {plan.title()} plan is {{}} Mbps.",
        in_table=True,
    )
    for plan, low in zip(plans.NAMES, (6, 12, 20, 30), strict=True)
}
FAIR_USE = SPEED.limit(
    "speed.fair_use",
    count(45, 75),
    "A line that has used more than {} GB in this cycle is past fair use.",
)
SAVER_FIRST = SPEED.fact(
    "speed.order",
    either(
        "For slow data, data saver is turned off before the VPN is.",
        "For slow data, the VPN is turned off before data saver is.",
    ),
)
BUSINESS_VPN = SPEED.fact(
    "speed.business_vpn",
    either(
        "On a business account the VPN is never turned off: skip that part.",
        "A VPN is turned off on a business account just as on a personal one.",
    ),
)
SPEED_REMEDY = SPEED.fact("speed.remedy", _remedies("speed"), "The remedy for slow data is {}.")

MESSAGES = Section(
    "Troubleshooting: picture messages",
    """First, if the messaging app is denied photo access, have it allowed. Second, if the
picture size is original, which our network cannot carry, have it set to the prescribed size.
Third, if a test picture fails and Wi-Fi calling is on, follow the rule on that. Fourth, if a
test picture still fails, try the remedy for picture messages.""",
    governs=("picture_messages",),
)
SIZE = MESSAGES.fact(
    "messages.size", one_of(**{s: s for s in SIZES[1:]}), "The prescribed picture size is {}."
)
WIFI_OFF = MESSAGES.fact(
    "messages.wifi_calling",
    either("have it turned off, and test again", "leave it on, and go to the remedy"),
    "When a test picture fails while Wi-Fi calling is on, {}.",
)
MESSAGES_REMEDY = MESSAGES.fact(
    "messages.remedy", _remedies("messages"), "The remedy for picture messages that fail is {}."
)

CALLS = Section(
    "Troubleshooting: calls",
    """First, if call forwarding is on, follow the rule on that. Second, if Do Not Disturb is
on, have it turned off. Third, if a test call does not ring, try the remedy for incoming calls.
Fourth, if the signal is weak, have Wi-Fi calling turned on where it is off. If the phone has
no Wi-Fi calling, order a signal booster instead, and tell the date by which it will arrive.""",
    governs=("missed_calls",),
)
FORWARDING = CALLS.fact(
    "calls.forwarding",
    either(
        "have it turned off, and carry on",
        "leave it on, and hand the call to the fraud team as an urgent case",
    ),
    "When a call about missed calls finds call forwarding on, {}.",
)
CALLS_REMEDY = CALLS.fact(
    "calls.remedy", _remedies("calls"), "The remedy for incoming calls that do not ring is {}."
)
WEAK = CALLS.limit("calls.weak_signal", count(2, 3), "A signal of {} bars or fewer is weak.")
BOOSTER_FEE = CALLS.fact("calls.booster_fee", money(15, 60), "A signal booster costs {}.")
BOOSTER_DAYS = CALLS.fact(
    "calls.booster_days", days(3, 12), "A signal booster arrives by {} after it is ordered."
)


def _try(policy: Policy, case: MobileCase, remedy: Fact[str]) -> None:
    if policy[remedy] == REFRESH:
        case.carry_out(Write(REFRESH, case.on_line))
        case.instruct("restart_phone")
    else:
        case.instruct(policy[remedy])


def _unresolved(policy: Policy, case: MobileCase, layer: str) -> Outcome:
    reports = case.line["recent_fault_reports"]
    urgent = bool(reports) and reports >= policy[REPEATS]
    return DESK.hand_off(policy, case, policy[TEAM[layer]], "unresolved", urgent)


def _cure(
    policy: Policy, case: MobileCase, layer: str, remedy: Fact[str], works: Callable[[], object]
) -> Outcome | None:
    if not works():
        _try(policy, case, remedy)
    return None if works() else _unresolved(policy, case, layer)


def _turn(case: MobileCase, setting: str, wanted: str) -> None:
    if case.sees(setting) != wanted:
        case.instruct(f"set_{setting}", wanted)


def _leave_mode(policy: Policy, case: MobileCase, mode: str) -> None:
    if case.sees("network_mode") == mode:
        case.instruct("set_network_mode", policy[MODE[case.line["handset"]["supports_5g"]]])


def _line(policy: Policy, case: MobileCase) -> Outcome | None:
    if case.is_active:
        return None
    if case.line["suspended_for"] != "unpaid":
        return refuse("line_suspended")
    if not policy[UNPAID]:
        return refuse("line_suspended", Tell("money", case.bill["owed_cents"], "amount owed"))
    restoring = lines.restore_line(policy, case)
    if restoring.kind != "completed" or restoring.write is None:
        return restoring
    case.carry_out(restoring.write)
    case.instruct("restart_phone")
    return None


def _area(policy: Policy, case: MobileCase) -> Outcome | None:
    if (outage := case.outage) is None or outage["ended_on"]:
        return None
    wait, label = policy[OUTAGE_DAYS[outage["kind"]]], "date by which service is expected back"
    return refuse("outage", days_after(outage["began_on"], wait, label))


def _sim(policy: Policy, case: MobileCase) -> Outcome | None:
    _turn(case, "airplane_mode", "off")
    if case.sees("sim") == "locked":
        if not policy[LOCKED]:
            return DESK.hand_off(policy, case, "security", "sim_locked")
        if DESK.fails_second_proof(policy, case):
            return refuse("second_proof_failed")
        case.carry_out(Write("unlock_sim", case.on_line))
    if case.sees("sim") == "not_detected":
        _try(policy, case, SIM_REMEDY[case.line["sim_kind"]])
    if case.sees("sim") != "not_detected":
        return None
    if policy[DEAD_SIM]:
        return lines.new_sim(policy, case, case.line["sim_kind"], 0)
    return _unresolved(policy, case, "service")


def _signal(policy: Policy, case: MobileCase) -> Outcome | None:
    if not case.sees("bars"):
        _leave_mode(policy, case, "2G")
    remedy = SIGNAL_REMEDY[case.sees("location")]
    return _cure(policy, case, "service", remedy, lambda: case.sees("bars"))


def _data(policy: Policy, case: MobileCase) -> Outcome | None:
    line, abroad = case.line, case.sees("location") == "abroad"
    _turn(case, "mobile_data", "on")
    if abroad and not line["roaming"]:
        if not policy[ROAMING_OFF]:
            return refuse("roaming_off")
        fee = policy[roaming.SET_UP_FEE]
        case.carry_out(Write("enable_roaming", {**case.on_line, "fee_cents": fee}))
    if abroad:
        _turn(case, "data_roaming", "on")
    if line["data_used_up"]:
        size = policy[RESCUE]
        terms = {"gigabytes": size, "charge_cents": size * policy[plans.TOP_UP_PRICE[line["plan"]]]}
        case.carry_out(Write("add_data", {**case.on_line, **terms}))
    if case.sees("apn") == "rejected":
        case.instruct("set_apn", policy[APN[case.customer["kind"]]])
        case.instruct("restart_phone")
    return _cure(policy, case, "data", DATA_REMEDY, lambda: case.sees("speed"))


def _speed(policy: Policy, case: MobileCase) -> Outcome | None:
    def is_fast() -> bool:
        return bool(case.sees("speed") >= policy[MINIMUM_SPEED[case.line["plan"]]])

    if is_fast():
        return None
    if case.line["used_gb"] > policy[FAIR_USE]:
        ends = Tell("date", case.line["cycle_ends_on"], "end date of the cycle")
        return refuse("past_fair_use", ends)
    _leave_mode(policy, case, "3G")
    if is_fast():
        return None
    brakes = [setting for setting in ("data_saver", "vpn") if case.sees(setting) == "on"]
    if "vpn" in brakes and case.is_business and policy[BUSINESS_VPN]:
        brakes.remove("vpn")
    if len(brakes) > 1 and not policy[SAVER_FIRST]:
        brakes.reverse()
    for setting in brakes:
        if not is_fast():
            case.instruct(f"set_{setting}", "off")
    return _cure(policy, case, "speed", SPEED_REMEDY, is_fast)


def _messages(policy: Policy, case: MobileCase) -> Outcome | None:
    def sends() -> bool:
        return bool(case.sees("test_picture") == "sent")

    if case.sees("photo_access") == "denied":
        case.instruct("allow_photo_access")
    if case.sees("picture_size") == "original":
        case.instruct("set_picture_size", policy[SIZE])
    if not sends() and case.sees("wifi_calling") == "on" and policy[WIFI_OFF]:
        case.instruct("set_wifi_calling", "off")
    return _cure(policy, case, "messages", MESSAGES_REMEDY, sends)


def _calls(policy: Policy, case: MobileCase) -> Outcome | None:
    if case.sees("call_forwarding") == "on":
        if not policy[FORWARDING]:
            return DESK.hand_off(policy, case, "fraud", "suspected_fraud", urgent=True)
        case.instruct("set_call_forwarding", "off")
    _turn(case, "do_not_disturb", "off")
    if end := _cure(policy, case, "calls", CALLS_REMEDY, lambda: case.sees("test_call") == "rings"):
        return end
    if case.sees("bars") > policy[WEAK]:
        return None
    if case.sees("wifi_calling") != "unsupported":
        _turn(case, "wifi_calling", "on")
        return None
    arrives = case.in_days(policy[BOOSTER_DAYS], "date by which the booster will arrive")
    return do(Write("order_booster", {**case.on_line, "fee_cents": policy[BOOSTER_FEE]}), arrives)


_MEANINGS = {
    **lines.TOO_LONG,
    "outage": "there is an outage in the area",
    "sim_locked": "the SIM is locked",
    "roaming_off": "the phone is abroad, and the line has roaming off",
    "past_fair_use": "the line is past fair use for this cycle",
    "unresolved": "the fault outlasted its remedy",
    "nothing_wrong": "every check passed with nothing changed",
}
_SERVICE_REASONS = (
    *("line_suspended", "suspended_too_long", "outage", "sim_locked", "second_proof_failed"),
)


def _trouble(
    name: str, wishes: tuple[str, ...], steps: str, layers: tuple[Layer, ...], *reasons: str
) -> Intent:
    def rule(policy: Policy, case: MobileCase) -> Outcome:
        for layer in (_line, _area, _sim, _signal, *layers):
            if outcome := layer(policy, case):
                return outcome
        return do(None) if case.deeds else refuse("nothing_wrong")

    rule.__name__ = name
    procedure = (
        f"Troubleshoot {steps}. The customer holds the phone that is on this line. The reason is "
        "that of the step which ends the call."
    )
    reasons = (*_SERVICE_REASONS, *reasons, "unresolved", "nothing_wrong")
    return line_intent(rule, (), wishes, procedure, reasons, _MEANINGS)


INTENTS = (
    _trouble(
        "no_service",
        ("My phone has no service.", "I can't get on the network at all."),
        "service",
        (),
    ),
    _trouble(
        "missed_calls",
        ("People call me and my phone doesn't ring.", "I keep missing incoming calls."),
        "service, then calls",
        (_calls,),
        "suspected_fraud",
    ),
    _trouble(
        "no_data",
        ("I can't get online with my phone.", "Nothing loads unless I am on Wi-Fi."),
        "service, then mobile data",
        (_data,),
        "roaming_off",
    ),
    _trouble(
        "slow_data",
        ("My phone's internet is terribly slow.", "Pages take for ever to load on my phone."),
        "service, then mobile data, then speed",
        (_data, _speed),
        *("roaming_off", "past_fair_use"),
    ),
    _trouble(
        "picture_messages",
        ("I can't send picture messages.", "Photos won't go out when I text them."),
        "service, then mobile data, then picture messages",
        (_data, _messages),
        "roaming_off",
    ),
)
