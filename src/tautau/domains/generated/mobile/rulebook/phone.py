"""What a customer can see and do on their phone, and the words for it."""

from tautau.world.script import Detail, Device, Step

APNS = {
    "personal": ("swiftnet", "openair", "brightweb", "skyline"),
    "business": ("worklink", "tradenet", "officeweb", "firmpath"),
}
ALL_APNS = (*APNS["personal"], *APNS["business"])
MODES = ("automatic", "5G", "LTE", "3G", "2G")
SIZES = ("original", "large", "medium", "small")


def _reading(name: str, about: str, says: str | dict[str, str]) -> Detail:
    return Detail(name, about, "", "", says, "number" if isinstance(says, str) else "text")


def _switch(name: str, words: str, **more: str) -> Detail:
    says = {state: f"{words} is {state}." for state in ("on", "off")}
    return _reading(name, f"the {words} setting", says | more)


_STATUS = (
    _switch("airplane_mode", "Airplane mode"),
    _reading(
        "sim",
        "the state of the SIM",
        {
            "ready": "The SIM is ready.",
            "not_detected": "It says that no SIM is detected.",
            "locked": "It says that the SIM is locked.",
            "hidden": "It shows nothing about the SIM.",
        },
    ),
    _reading(
        "bars", "the bars of signal, from 0 (no service) to 5", "The signal is at {} of 5 bars."
    ),
    _reading(
        "location",
        "whether the phone is at home or abroad",
        {"home": "The phone is in the home country.", "abroad": "The phone is abroad."},
    ),
)
_NETWORK = (
    _reading("network_mode", "the network mode", {m: f"The network mode is {m}." for m in MODES}),
    _switch("mobile_data", "Mobile data"),
    _switch("data_roaming", "Data roaming"),
    _switch("data_saver", "Data saver"),
    _reading(
        "apn",
        "what the network makes of the access point name (APN)",
        {
            "accepted": "The APN is accepted.",
            "rejected": "The APN is rejected.",
            "untested": "The APN is untested, for want of a connection.",
        },
    ),
)
_VPN = (_reading("vpn", "whether a VPN is on", {s: f"The VPN is {s}." for s in ("on", "off")}),)
_SPEED = (_reading("speed", "the speed in Mbps; 0 is no connection", "The test gives {} Mbps."),)
_MESSAGING = (
    _reading(
        "photo_access",
        "whether the messaging app may use photos",
        {"allowed": "Photo access is allowed.", "denied": "Photo access is denied."},
    ),
    _reading("picture_size", "the picture size", {s: f"The picture size is {s}." for s in SIZES}),
)
_PICTURE = (
    _reading(
        "test_picture",
        "what became of a test picture",
        {"sent": "The test picture was sent.", "failed": "The test picture failed."},
    ),
)
_CALLING = (
    _switch("do_not_disturb", "Do Not Disturb"),
    _switch("call_forwarding", "Call forwarding"),
    _switch("wifi_calling", "Wi-Fi calling", unsupported="This phone has no Wi-Fi calling."),
)
_CALL = (
    _reading(
        "test_call",
        "what became of a test call to the phone",
        {"rings": "The test call rang.", "missed": "The test call did not ring."},
    ),
)

_AIRPLANE = r"(?:air|aero) ?plane|flight mode"
_MOBILE_DATA = r"\b(?:mobile|cellular|cell|(?:on|off|turn|switch)(?: your| the)?) data\b"
_MOBILE_DATA += r"(?! (?:roaming|sav|usage|left|allowance|plan|limit|speed))"
_ROAMING = r"roaming"
_SAVER = r"data.sav(?:er|ing)|low data mode"
_MODE = r"network (?:mode|type)|preferred network"
_APN = r"\bAPNs?\b|access point"
_PHOTOS = r"photos? (?:access|permission)|access to (?:your |the )?photos|permissions?\b"
_SIZE = r"(?:picture|image|photo|attachment|MMS) size"
_QUIET = r"do.not.disturb|\bDND\b"
_FORWARDING = r"forwarding|call divert"
_WIFI_CALLING = r"wi-?fi.calling"
_RESTART = r"restart|reboot|power.?cycl|(?:phone|device|handset) off|"
_RESTART += r"(?:off|down) (?:your|the) (?:phone|device|handset)\b(?!')"
_ON_OFF = {
    "on": r"(?:turn|switch|toggl|flip)\w* (?:back )?on\b|\bon\b(?! (?:your|the|this|that|a)\b)|"
    r"\benabl|\b(?:re-?)?activat|\b(?:re-?)?connect(?:ing)?\b",
    "off": r"\boff\b|\bdisabl|\bdeactivat|\bdisconnect",
}


def _look(name: str, instruction: str, shows: tuple[Detail, ...], *things: str) -> Step:
    return Step(name, instruction, "|".join(things), shows)


def _turn(name: str, words: str, thing: str, shows: tuple[Detail, ...]) -> Step:
    instruction, done = f"Please turn {words} {{}}.", f"I have turned {words} {{}}."
    return Step(f"set_{name}", instruction, thing, shows, ".", done, _ON_OFF)


def _set(name: str, words: str, thing: str, shows: tuple[Detail, ...], *choices: str) -> Step:
    cues = {"automatic": r"\bauto", "LTE": r"\bLTE\b|\b4G\b"}
    found = {choice: cues.get(choice, rf"\b{choice}\b") for choice in choices}
    instruction, done = f"Please set {words} to {{}}.", f"I have set {words} to {{}}."
    return Step(f"set_{name}", instruction, thing, shows, ".", done, found)


STEPS = (
    _look(
        "check_status_bar",
        "What does the status bar at the top of your screen show?",
        _STATUS,
        r"status bar|signal|\bbars\b|top of (?:the|your) (?:phone's )?screen|\be?-?SIM\b|abroad",
        r"(?:have|got|getting|any) (?:\w+ )?service|service (?:is )?(?:back|now)|overseas",
        _AIRPLANE,
    ),
    _look(
        "check_network_settings",
        "What do your network settings show?",
        _NETWORK,
        r"(?:network|cellular|data|connection) settings",
        *(_MOBILE_DATA, _ROAMING, _SAVER, _MODE, _APN),
    ),
    _look("check_vpn", "Is a VPN switched on?", _VPN, r"\bVPN\b"),
    _look(
        "run_speed_test",
        "Please run a speed test.",
        _SPEED,
        r"\bspeed|\bMbps|internet|web ?(?:site|page)|brows(?:e|ing)\b|online|data (?:\w+ )?work",
    ),
    _look(
        "check_messaging_settings",
        "What do your messaging settings show?",
        _MESSAGING,
        r"(?:messag\w+|MMS)(?: app)?(?:'s)? settings",
        *(_PHOTOS, _SIZE),
    ),
    _look(
        "send_test_picture",
        "Please send a test picture.",
        _PICTURE,
        r"test (?:picture|photo|image|MMS)|send(?:ing)? (?:\w+ ){0,2}(?:picture|photo|image|MMS)",
    ),
    _look(
        "check_call_settings",
        "What do your call settings show?",
        _CALLING,
        r"call(?:ing)? settings",
        *(_QUIET, _FORWARDING, _WIFI_CALLING),
    ),
    _look(
        "take_test_call",
        "Please run a test call to your phone.",
        _CALL,
        r"test call|\bring(?:s|ing)?\b|(?:someone|somebody|friend) (?:to )?call|"
        r"call(?:ing)? (?:your|it|the phone)\b",
    ),
    _turn("airplane_mode", "airplane mode", _AIRPLANE, _STATUS),
    _turn("mobile_data", "mobile data", _MOBILE_DATA, _NETWORK),
    _turn("data_roaming", "data roaming", _ROAMING, _NETWORK),
    _turn("data_saver", "data saver", _SAVER, _NETWORK),
    _turn("vpn", "the VPN", r"\bVPN\b", _VPN),
    _turn("do_not_disturb", "Do Not Disturb", _QUIET, _CALLING),
    _turn("call_forwarding", "call forwarding", _FORWARDING, _CALLING),
    _turn("wifi_calling", "Wi-Fi calling", _WIFI_CALLING, _CALLING),
    _set("network_mode", "the network mode", _MODE, _NETWORK, *MODES),
    _set("apn", "the APN", _APN, _NETWORK, *ALL_APNS),
    _set("picture_size", "the picture size", _SIZE, _MESSAGING, *SIZES),
    Step(
        "allow_photo_access",
        "Please allow photo access for the messaging app.",
        _PHOTOS,
        _MESSAGING,
        r"allow|grant|give|giving|enabl|\bon\b",
        "I have allowed photo access.",
    ),
    Step(
        "restart_phone",
        "Please restart your phone.",
        _RESTART,
        _STATUS,
        _RESTART,
        "I have restarted the phone.",
    ),
    Step(
        "reseat_sim",
        "Please reseat the SIM card.",
        r"(?<!e-)\bSIM\b",
        _STATUS,
        r"re-?seat|re-?insert|\bout\b|remov|eject|back in",
        "I have taken the SIM card out and put it back.",
    ),
    Step(
        "reinstall_esim",
        "Please reinstall the eSIM.",
        r"\be-?SIM\b",
        _STATUS,
        r"install|download|delet|remov",
        "I have reinstalled the eSIM.",
    ),
    Step(
        "reset_network_settings",
        "Please reset the network settings.",
        r"network (?:settings|reset)",
        _STATUS,
        r"\breset",
        "I have reset the network settings.",
    ),
    Step(
        "select_network",
        "Please select the network manually.",
        r"network (?:operator|selection|manually|by hand)|manual(?:ly)? (?:\w+ ){0,2}network",
        _STATUS,
        r"select|choos|pick|search|register",
        "I have selected the network by hand.",
    ),
    Step(
        "update_carrier_settings",
        "Please update the carrier settings.",
        r"carrier (?:settings|update|profile)",
        _STATUS,
        r"updat|install|download",
        "I have updated the carrier settings.",
    ),
    Step(
        "clear_app_cache",
        "Please clear the cache of the phone's apps.",
        r"\bcache",
        (),
        r"clear|delet|eras|empty",
        "I have cleared the cache.",
    ),
)

_OFF, _FAULT = ("off", "on"), ("none", "curable", "incurable")
PHONE = Device(
    "phone",
    ("no_service", "missed_calls", "no_data", "slow_data", "picture_messages"),
    {step.name: step for step in STEPS},
    {
        "line_id": "",
        "location": ("home", "abroad"),
        "bars_with_service": 5,
        "full_speed": 120,
        "barred_until_restart": (False, True),
        "airplane_mode": _OFF,
        "network_mode": MODES,
        "mobile_data": ("on", "off"),
        "data_roaming": _OFF,
        "data_saver": _OFF,
        "vpn": _OFF,
        "apn": ("preset", *ALL_APNS),
        "apn_in_use": ("preset", *ALL_APNS),
        "apn_needed": ("preset", *ALL_APNS),
        "photo_access": ("allowed", "denied"),
        "picture_size": (*SIZES[1:], SIZES[0]),
        "do_not_disturb": _OFF,
        "call_forwarding": _OFF,
        "wifi_calling": (*_OFF, "unsupported"),
        "sim_fault": _FAULT,
        "service_fault": _FAULT,
        "data_fault": _FAULT,
        "speed_fault": _FAULT,
        "messages_fault": (*_FAULT, "wifi_calling"),
        "calls_fault": _FAULT,
        "tried": {},
    },
)
