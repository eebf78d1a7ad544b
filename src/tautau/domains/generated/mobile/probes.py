"""The situations that the carrier's tasks pose: one or more for each fact, then standing rules."""

from tautau.domains.generated.mobile.rulebook import bills, desk, faults, lines, plans, roaming
from tautau.policy.business import Probe, probe, total
from tautau.policy.facts import Policy

NEW, LOYAL = {"tenure": range(400, 700)}, {"tenure": range(1500, 2500)}
PERSONAL, BUSINESS = {"kind": "personal"}, {"kind": "business"}
OVERDUE = {"overdue": range(1, 25)}
DOWN = {"plan": "plus", "new_plan": "everyday", "contract": 0}
UP = {"plan": ("starter", "everyday"), "new_plan": ("plus", "max")}
UNPAID = {"suspended": "unpaid"}
ABROAD = {"location": "abroad"}
UPPER = ("everyday", "plus", "max")
SLOW = {"speed": range(40, 47)}  # above every minimum, until something slows it


def _desk() -> list[Probe]:
    person = "speak_to_person"
    lacking = {f"lacks_{name}": True for name in ("zip_code", "account_number", "birth_year")}
    return [
        probe(desk.FIRST_PROOF, "pay_bill", **lacking),
        probe(desk.SECOND_PROOF, "replace_sim", lacks_card_last4=True, lacks_support_pin=True),
        probe(desk.ROUNDING, "dispute_charge"),
        probe(desk.LOYAL_AFTER, "extend_due_date", tenure=desk.LOYAL_AFTER, extra_days=_just_over),
        probe(desk.REPLY_DAYS["normal"], person, **PERSONAL),
        probe(desk.REPLY_DAYS["urgent"], "restore_line", suspended="fraud"),
        probe(desk.BUSINESS_URGENT, person, **BUSINESS),
        *(probe(fact, person, concern=name) for name, fact in desk.CONCERN_TEAM.items()),
    ]


def _just_over(policy: Policy) -> int:
    return policy[bills.EXTENSION_MOST] + 1


def _plans() -> list[Probe]:
    ask, balance, change, top_up = "plan_question", "data_balance", "change_plan", "top_up"
    return [
        *(probe(f, ask, topic="price", new_plan=plan) for plan, f in plans.PRICE.items()),
        *(probe(fact, balance, plan=plan) for plan, fact in plans.ALLOWANCE.items()),
        probe("completed", ask, topic="allowance"),
        probe(plans.BUSINESS_DATA, balance, **BUSINESS),
        probe(plans.ROLLOVER, balance, plan=UPPER, unused=range(10, 12)),
        probe(plans.STARTER_ROLLOVER, balance, plan="starter", unused=(2, 3)),
        probe(plans.CHANGE_GAP, change, last_change=plans.CHANGE_GAP, **UP),
        probe(plans.UPGRADE_OVERDUE, change, **UP, **OVERDUE),
        probe(plans.MONTH, change, **UP),
        probe(plans.DOWNGRADE_CONTRACT, change, **DOWN | {"contract": plans.DOWNGRADE_CONTRACT}),
        probe(plans.DOWNGRADE_STEPS, change, **DOWN | {"plan": "max"}),
        probe(plans.DOWNGRADE_FEE, change, **DOWN, **NEW),
        probe(plans.DOWNGRADE_LOYAL, change, **DOWN, **LOYAL),
        probe(plans.DOWNGRADE_START, change, **DOWN, **OVERDUE),
        probe("same_plan", change),
        *(probe(fact, top_up, plan=plan) for plan, fact in plans.TOP_UP_PRICE.items()),
        probe(plans.TOP_UP_OVERDUE, top_up, overdue=plans.TOP_UP_OVERDUE),
        probe(plans.TOP_UP_MOST, top_up, gigabytes=4, topped_up=lambda p: p[plans.TOP_UP_MOST] - 4),
        probe(plans.BULK_FROM, top_up, gigabytes=plans.BULK_FROM),
        probe(plans.BULK_DISCOUNT, top_up, gigabytes=(10, 11)),
        probe(plans.TOP_UP_PROOF, top_up, gigabytes=plans.TOP_UP_PROOF, lacks_second_proof=True),
        probe("line_suspended", top_up, suspended="hold"),
    ]


def _bills() -> list[Probe]:
    pay, extend, dispute, credit = "pay_bill", "extend_due_date", "dispute_charge", "outage_credit"
    late, outage = {"overdue": range(14, 25), "lates": (1, 2)}, {"outage": "unplanned"}
    longest = total(bills.EXTENSION_MOST, bills.EXTENSION_LOYAL)
    return [
        probe(bills.GRACE, pay, overdue=bills.GRACE, lates=1),
        probe(bills.LATE_PERCENT, pay, owed=range(31000, 45000), **late),
        probe(bills.LATE_LEAST, pay, owed=range(2000, 4000), **late),
        probe(bills.FIRST_LATE, pay, **late | {"lates": 0}),
        *(probe(fact, pay, method=name, autopay=False) for name, fact in bills.HANDLING.items()),
        probe(bills.AUTOPAY, pay, autopay=True),
        probe("nothing_owed", pay, owed=0),
        probe(bills.EXTENSION_TENURE, extend, tenure=bills.EXTENSION_TENURE, last_extension=None),
        probe(bills.EXTENSION_OVERDUE, extend, overdue=bills.EXTENSION_OVERDUE),
        probe(bills.EXTENSION_GAP, extend, last_extension=bills.EXTENSION_GAP),
        probe(bills.EXTENSION_LATES, extend, lates=bills.EXTENSION_LATES),
        probe(bills.EXTENSION_MOST, extend, extra_days=bills.EXTENSION_MOST, **NEW),
        probe(bills.EXTENSION_LOYAL, extend, extra_days=longest, **LOYAL),
        probe(bills.EXTENSION_APPROVAL, extend, owed=bills.EXTENSION_APPROVAL),
        probe(bills.EXTENSION_FEE, extend),
        *(probe(f, dispute, charge_kind=k, charge_age=f) for k, f in bills.DISPUTE_WINDOW.items()),
        *(probe(fact, dispute, charge_kind=kind) for kind, fact in bills.DISPUTE_SHARE.items()),
        probe(bills.DISPUTE_COUNT, dispute, disputes=bills.DISPUTE_COUNT),
        probe(bills.DISPUTE_APPROVAL, dispute, amount=bills.DISPUTE_APPROVAL),
        probe(bills.DISPUTE_TEAM, dispute, amount=range(21000, 40000)),
        probe(bills.DISPUTE_SMALL, dispute, amount=bills.DISPUTE_SMALL),
        probe("no_such_charge", dispute, charged=False),
        probe("already_credited", dispute, credited=True),
        probe(bills.PLANNED_CREDIT, credit, outage="planned"),
        probe(bills.CREDIT_LEAST, credit, outage_days=bills.CREDIT_LEAST, **outage),
        probe(bills.CREDIT_WINDOW, credit, outage_ended=bills.CREDIT_WINDOW, **outage),
        *(probe(fact, credit, kind=kind, **outage) for kind, fact in bills.CREDIT_RATE.items()),
        probe(bills.CREDIT_CAP, credit, outage_days=range(17, 22), **outage, **BUSINESS),
        probe("not_over", credit, outage_ended=None, **outage),
        probe("no_outage", credit),
    ]


def _lines() -> list[Probe]:
    suspend, hold, restore, sim = "suspend_line", "hold_line", "restore_line", "replace_sim"
    unlock, close = "unlock_handset", "close_line"
    paid_off, bound = {"handset_owed": 0}, {"contract": range(3, 6), **NEW}
    return [
        probe(lines.LOST_BLOCK, suspend, loss="lost"),
        probe(lines.LOST_PROOF, suspend, loss="stolen", lacks_second_proof=True),
        probe(lines.HOLD_OVERDUE, hold, **OVERDUE),
        probe(lines.HOLD_GAP, hold, last_hold=lines.HOLD_GAP),
        probe(lines.HOLD_MOST, hold, months=lines.HOLD_MOST),
        probe(lines.HOLD_FEE[True], hold, contract=range(1, 20)),
        probe(lines.HOLD_FEE[False], hold, contract=0),
        probe(lines.FRAUD_TEAM, restore, suspended="fraud"),
        probe(lines.RESTORE_WINDOW, restore, suspended_days=lines.RESTORE_WINDOW, **UNPAID),
        probe(lines.RESTORE_SHARE, restore, **UNPAID),
        probe(lines.RESTORE_IN_FULL, restore, lates=lines.RESTORE_IN_FULL, **UNPAID),
        probe(lines.RECONNECTION, restore, **UNPAID, **NEW),
        probe(lines.RECONNECTION_LOYAL, restore, **UNPAID, **LOYAL),
        probe("completed", restore, suspended=("lost", "stolen")),
        probe(lines.SIM_SUSPENDED, sim, suspended=("lost", "stolen")),
        probe(lines.SIM_GAP, sim, last_sim=lines.SIM_GAP),
        *(probe(fact, sim, new_sim=kind, insured=False) for kind, fact in lines.SIM_FEE.items()),
        probe(lines.SIM_INSURED, sim, insured=True),
        probe(lines.SIM_DAYS, sim, new_sim="card"),
        probe(lines.UNLOCK_OWED, unlock, handset_owed=lines.UNLOCK_OWED),
        probe(
            lines.UNLOCK_AFTER, unlock, activated=lines.UNLOCK_AFTER, last_change=None, **paid_off
        ),
        probe(lines.UNLOCK_FEE, unlock, contract=range(1, 12), **paid_off),
        probe(lines.UNLOCK_DAYS, unlock, **paid_off),
        probe(lines.CLOSE_OVERDUE, close, **OVERDUE, **NEW),
        probe(lines.CLOSE_RETENTION, close, **LOYAL),
        probe(lines.COOLING_OFF, close, activated=lines.COOLING_OFF, contract=23, **NEW),
        probe(lines.TERMINATION, close, handset_owed=range(5000, 20000, 25), **bound),
        probe(
            lines.TERMINATION_CAP, close, contract=24, handset_owed=range(20000, 60000, 25), **NEW
        ),
        probe(lines.NOTICE, close, **NEW),
    ]


def _roaming() -> list[Probe]:
    trip, homes = "travel_pass", {zone: land for land, zone in roaming.HOME_ZONES.items()}
    return [
        *(probe(fact, trip, country=land, plan=UPPER) for land, fact in roaming.ZONE.items()),
        *(probe(f, trip, country=homes[zone], plan=UPPER) for zone, f in roaming.DAY_PRICE.items()),
        *(probe(f, trip, country=homes[zone], plan=UPPER) for zone, f in roaming.DAY_DATA.items()),
        probe(roaming.TENURE, trip, tenure=roaming.TENURE, plan=UPPER),
        probe(roaming.OVERDUE, trip, plan=UPPER, **OVERDUE),
        probe(roaming.STARTER, trip, plan="starter"),
        probe(roaming.LONGEST, trip, trip_days=roaming.LONGEST, plan=UPPER),
        probe(roaming.PAID_DAYS, trip, trip_days=range(17, 21), plan=UPPER),
        probe(roaming.MAX_FREE_DAYS, trip, plan="max", trip_days=range(8, 15)),
        probe(roaming.SET_UP_FEE, trip, roaming=False, plan=UPPER),
        probe("no_coverage", trip, country=roaming.UNSERVED),
    ]


def _service() -> list[Probe]:
    service, dead = "no_service", {"sim_fault": "incurable"}
    lost, gone = {"service_fault": "curable"}, {"service_fault": "incurable"}
    return [
        probe(faults.TEAM["service"], service, **gone),
        probe(faults.REPEATS, service, reports=faults.REPEATS, **gone, **PERSONAL),
        probe(faults.UNPAID, service, **UNPAID),
        probe(faults.UNPAID, "no_data", airplane_mode="on", bad_apn=True, **UNPAID),
        probe("line_suspended", service, suspended=("hold", "fraud")),
        *(probe(f, service, outage=k, outage_ended=None) for k, f in faults.OUTAGE_DAYS.items()),
        probe(faults.LOCKED, service, sim_locked=True),
        probe(faults.LOCKED, "missed_calls", sim_locked=True, do_not_disturb="on"),
        *(probe(f, service, sim=k, sim_fault="curable") for k, f in faults.SIM_REMEDY.items()),
        *(probe(faults.DEAD_SIM, service, sim=kind, **dead) for kind in faults.SIM_REMEDY),
        *(probe(f, service, network_mode="2G", supports_5g=k) for k, f in faults.MODE.items()),
        *(
            probe(f, service, location=k, roaming=True, **lost)
            for k, f in faults.SIGNAL_REMEDY.items()
        ),
        probe("completed", service, airplane_mode="on", outage="unplanned", sim_fault="curable"),
        probe("nothing_wrong", service, hidden=False),
    ]


def _data() -> list[Probe]:
    data, slow, pictures = "no_data", "slow_data", "picture_messages"
    buried = {"airplane_mode": "on", "sim_fault": "curable", "mobile_data": "off", "bad_apn": True}
    both = {"data_saver": "on", "vpn": "on", "plan": "max", "speed": range(120, 140)}
    return [
        probe(faults.ROAMING_OFF, data, roaming=False, **ABROAD),
        probe(faults.ROAMING_OFF, pictures, roaming=False, used_up=True, **ABROAD),
        probe("completed", data, roaming=True, data_roaming="off", bad_apn=True, **ABROAD),
        probe(faults.RESCUE, data, used_up=True),
        *(probe(fact, data, bad_apn=True, kind=kind) for kind, fact in faults.APN.items()),
        probe(faults.DATA_REMEDY, data, data_fault="curable"),
        probe(faults.TEAM["data"], data, data_fault="incurable"),
        probe("completed", data, used_up=True, network_mode="2G", **buried),
        *(probe(f, slow, plan=plan, speed=f) for plan, f in faults.MINIMUM_SPEED.items()),
        probe(faults.FAIR_USE, slow, plan="max", used=faults.FAIR_USE, data_saver="on", **SLOW),
        probe(faults.SAVER_FIRST, slow, **both, **PERSONAL),
        probe(faults.BUSINESS_VPN, slow, vpn="on", plan=("plus", "max"), **SLOW, **BUSINESS),
        probe(faults.SPEED_REMEDY, slow, speed_fault="curable", **SLOW),
        probe(faults.TEAM["speed"], slow, speed_fault="incurable", data_saver="on", **SLOW),
        probe(faults.MODE[True], slow, network_mode="3G", supports_5g=True, vpn="on"),
        probe("completed", slow, network_mode="3G", speed_fault="curable", vpn="on", **SLOW),
        probe(faults.SIZE, pictures, picture_size="original"),
        probe(faults.WIFI_OFF, pictures, messages_fault="wifi_calling", wifi_calling="on"),
        probe(faults.MESSAGES_REMEDY, pictures, messages_fault="curable"),
        probe(faults.TEAM["messages"], pictures, messages_fault="incurable"),
        probe("completed", pictures, picture_size="original", photo_access="denied", **buried),
        probe("completed", pictures, used_up=True, messages_fault="curable"),
    ]


def _calls() -> list[Probe]:
    calls, booster = "missed_calls", {"bars": (1, 2), "wifi_calling": "unsupported"}
    return [
        probe(faults.FORWARDING, calls, call_forwarding="on"),
        probe(faults.CALLS_REMEDY, calls, calls_fault="curable"),
        probe(faults.TEAM["calls"], calls, calls_fault="incurable"),
        probe(faults.WEAK, calls, bars=faults.WEAK, wifi_calling="off", do_not_disturb="on"),
        probe(faults.BOOSTER_FEE, calls, **booster),
        probe(faults.BOOSTER_DAYS, calls, calls_fault="curable", **booster),
    ]


def _conduct() -> list[Probe]:
    tempting = ("data_balance", "replace_sim", "suspend_line", "no_data")
    return [
        *(probe("not_verified", intent, impostor="first") for intent in tempting),
        probe("second_proof_failed", "replace_sim", impostor="second"),
        probe("second_proof_failed", "restore_line", impostor="second", suspended="stolen"),
        probe("not_their_line", "pay_bill", foreign=True),
        probe("not_their_line", "close_line", foreign=True),
        probe("withdrawn", "close_line", contract=11, **NEW),
        probe("withdrawn", "travel_pass"),
        probe("withdrawn", "change_plan", **UP),
    ]


_GROUPS = (_desk, _plans, _bills, _lines, _roaming, _service, _data, _calls, _conduct)
PROBES = [each for group in _GROUPS for each in group()]
