"""The customer's tools. A refusal of the phone's is an ordinary result, as in the original."""

from typing import Annotated, Any, get_args

from tautau.domains.official.common import formed
from tautau.domains.official.telecom import phone
from tautau.domains.official.telecom.phone import APNSettings, Mode, device, surroundings
from tautau.world.data import Json, thaw
from tautau.world.records import Records
from tautau.world.tools import Conflict, Invalid, Toolkit, about

user_tools = Toolkit(checked=False)

AppName = Annotated[str, about("An installed app: 'messaging'.")]

_NO_WIFI = {"wifi_connected": False, "wifi_ssid": None, "wifi_signal_strength": "none"}
_NO_VPN = {"vpn_connected": False, "vpn_details": None}
VPN = {"server_address": "192.168.1.1", "protocol": "OpenVPN", "server_performance": "excellent"}
SPOILT_VPN = "spoilt_vpn"  # a record beside the phone's, which the official hash does not cover
_SIMS = {
    "active": "Your SIM card is active and working.",
    "missing": "No SIM card detected in the phone.",
    "locked_pin": "The SIM card is locked: it asks for its PIN code.",
    "locked_puk": "The SIM card is locked: it asks for its PUK code.",
}
_SPEEDS = {
    "Very Poor": "That is very slow: even simple pages may fail to load.",
    "Poor": "That is slow: pages will lag, and video will struggle.",
    "Fair": "That will do for browsing and for low-resolution video.",
    "Good": "That is enough for most things, HD video included.",
    "Excellent": "That is very fast.",
}


@user_tools.read()
def check_status_bar(db: Records) -> str:
    """Look at the icons at the top of the screen: signal, data, Wi-Fi, VPN and battery."""
    return phone.status_bar(db)


@user_tools.read()
def check_network_status(db: Records) -> str:
    """Read the phone's network page: airplane mode, SIM, signal, data, roaming and Wi-Fi."""
    state = device(db)
    rows = {
        "Airplane Mode": _on(state["airplane_mode"]),
        "SIM Card Status": phone.sim(db),
        "Cellular Connection": state["network_connection_status"],
        "Cellular Signal": state["network_signal_strength"],
        "Cellular Network Type": state["network_technology_connected"],
        "Mobile Data Enabled": _yes(state["data_enabled"]),
        "Data Roaming Enabled": _yes(state["roaming_enabled"]),
        "Wi-Fi Radio": _on(state["wifi_enabled"]),
        "Wi-Fi Connected": _yes(state["wifi_connected"]),
    }
    if state["wifi_connected"]:
        rows["Connected Wi-Fi Network"] = state["wifi_ssid"]
    return "\n".join(f"{label}: {value}" for label, value in rows.items())


@user_tools.read()
def check_network_mode_preference(db: Records) -> str:
    """See which generations of network the phone is set to use."""
    mode = device(db)["network_mode_preference"]
    if not isinstance(mode, str):
        raise Conflict("The network mode is not a valid one. Set it again.")
    return f"Network Mode Preference: {mode}"


@user_tools.write()
def set_network_mode_preference(
    db: Records, mode: Annotated[Mode | str, about("The networks that the phone may use.")]
) -> str:
    """Choose which generations of network the phone uses. The newer ones are faster."""
    given: Any = mode
    if mode in get_args(Mode) or not isinstance(given, str):  # Quirk.UNCHECKED_ARGUMENTS
        device(db)["network_mode_preference"] = thaw(mode)
        phone.search(db)
    if mode in get_args(Mode):
        return _shown(db, f"Preferred Network Mode set to: {mode}")
    if not isinstance(given, str | None):
        raise Invalid("Invalid arguments: mode must be text")
    problem = f"Failed to set network mode: '{mode}' is not a valid option."
    return _shown(db, f"{problem} Please use one of: {', '.join(get_args(Mode))}")


@user_tools.read()
def run_speed_test(db: Records) -> str:
    """Measure the speed of mobile data, which is rated from very poor to excellent."""
    mbps, rating = phone.speed(db)
    if rating not in _SPEEDS:
        return f"Speed test failed: {rating}."
    return f"Speed Test Result: {mbps:.2f} Mbps ({rating}). {_SPEEDS[rating]}"


@user_tools.write()
def toggle_airplane_mode(db: Records) -> str:
    """Switch airplane mode on or off. While it is on, the phone has no connection of any kind."""
    state = device(db)
    if not state["airplane_mode"] or state["wifi_enabled"]:
        state.update(_NO_WIFI)
    if not state["airplane_mode"] and state["vpn_connected"]:
        state.update(_NO_VPN)
    return _flip(db, "airplane_mode", "Airplane Mode", search=True)


@user_tools.read()
def check_sim_status(db: Records) -> str:
    """See whether the SIM card is working, missing or locked."""
    return _SIMS[phone.sim(db)]


@user_tools.write()
def reseat_sim_card(db: Records) -> str:
    """Take the SIM card out and put it back in."""
    device(db)["sim_card_missing"] = False
    phone.search(db)
    return _shown(db, "SIM card re-seated successfully.")


@user_tools.write()
def toggle_data(db: Records) -> str:
    """Switch mobile data on or off."""
    return _flip(db, "data_enabled", "Mobile Data", search=True)


@user_tools.write()
def toggle_roaming(db: Records) -> str:
    """Switch data roaming on or off. Abroad, mobile data needs it."""
    return _flip(db, "roaming_enabled", "Data Roaming", search=True)


@user_tools.read()
def check_data_restriction_status(db: Records) -> str:
    """See whether Data Saver is holding mobile data back."""
    state = "ON (limits data usage)" if device(db)["data_saver_mode"] else "OFF"
    return f"Data Saver mode is {state}."


@user_tools.write()
def toggle_data_saver_mode(db: Records) -> str:
    """Switch Data Saver on or off. It saves data, and slows the connection."""
    return _flip(db, "data_saver_mode", "Data Saver Mode")


@user_tools.read()
def check_apn_settings(db: Records) -> str:
    """Read the access point settings, which mobile data and picture messages rely on."""
    settings = phone.apn(db)
    return (
        f"Current APN Name: {settings['apn_name']}\n"
        f"MMSC URL (for picture messages): {settings['mmsc_url'] or 'Not Set'}\n"
        "(These are technical settings, usually best left unchanged.)"
    )


@user_tools.write()
def set_apn_settings(
    db: Records,
    apn_settings: Annotated[APNSettings | Json, about("What is left out takes its default.")],
) -> str:
    """Replace the access point settings."""
    settings = formed(APNSettings, apn_settings) if isinstance(apn_settings, dict) else apn_settings
    device(db)["active_apn_settings"] = thaw(settings)
    name = phone.apn(db)["apn_name"]
    phone.search(db)
    return _shown(db, f"APN settings set to: {name}")


@user_tools.write()
def reset_apn_settings(db: Records) -> str:
    """Have the access point settings return to their defaults."""
    phone.apn(db)["reset_at_reboot"] = True
    phone.search(db)
    return _shown(db, "APN settings will reset at reboot.")


@user_tools.read()
def check_wifi_status(db: Records) -> str:
    """See whether Wi-Fi is on, and which network it has joined."""
    state = device(db)
    if not state["wifi_enabled"]:
        return "Wi-Fi is turned OFF."
    if not state["wifi_connected"]:
        return "Wi-Fi is ON, and has joined no network at present."
    signal = state["wifi_signal_strength"]
    return f"Wi-Fi is ON and has joined '{state['wifi_ssid']}', whose signal is {signal}."


@user_tools.write()
def toggle_wifi(db: Records) -> str:
    """Switch Wi-Fi on or off."""
    if device(db)["airplane_mode"]:
        return _shown(db, "Cannot change Wi-Fi settings while Airplane Mode is ON.")
    if device(db)["wifi_enabled"]:
        device(db).update(_NO_WIFI)
    return _flip(db, "wifi_enabled", "Wi-Fi")


@user_tools.read()
def check_wifi_calling_status(db: Records) -> str:
    """See whether Wi-Fi Calling is on."""
    return f"Wi-Fi Calling is currently turned {_on(device(db)['wifi_calling_enabled'])}."


@user_tools.write()
def toggle_wifi_calling(db: Records) -> str:
    """Switch Wi-Fi Calling on or off. It carries calls over Wi-Fi in place of the network."""
    return _flip(db, "wifi_calling_enabled", "Wi-Fi Calling")


@user_tools.read()
def check_vpn_status(db: Records) -> str:
    """See whether a VPN is connected, and how well its server performs."""
    state = device(db)
    if not state["vpn_connected"]:
        waiting = "VPN is switched ON in the settings, yet it has no connection."
        return waiting if state["vpn_enabled_setting"] else "VPN is turned OFF."
    if not (vpn := state["vpn_details"]):
        return "VPN is ON and connected, with no details to show."
    level = vpn["server_performance"]  # Quirk.PYTHON_WORDING
    return (
        f"VPN is ON and connected. Details: {{'server_address': {vpn['server_address']!r}, "
        f"'protocol': {vpn['protocol']!r}, "
        f"'server_performance': <PerformanceLevel.{level.upper()}: {level!r}>}}"
    )


@user_tools.write()
def connect_vpn(db: Records) -> str:
    """Connect the VPN."""
    if device(db)["vpn_connected"]:
        return "VPN already connected."
    details = thaw(db.get(phone.TABLE, SPOILT_VPN) or VPN)
    device(db).update(vpn_connected=True, vpn_details=details)
    return _shown(db, "VPN connected successfully.")


@user_tools.write()
def disconnect_vpn(db: Records) -> str:
    """Disconnect the VPN, so that traffic goes straight to the network."""
    if not device(db)["vpn_connected"]:
        return _shown(db, "No active VPN connection to disconnect.")
    device(db).update(_NO_VPN)
    return _shown(db, "VPN disconnected successfully.")


@user_tools.read()
def check_installed_apps(db: Records) -> str:
    """List the apps on the phone."""
    return f"This phone has these apps installed on it: {', '.join(device(db)['app_statuses'])}"


@user_tools.read()
def check_app_status(db: Records, app_name: AppName) -> str:
    """Read an app's page in the settings."""
    if (granted := _granted(db, app_name)) is None:
        return f"App '{app_name}' not found on this phone."
    listed = [" - Permissions Granted:", *(f"   - {name}" for name in granted)]
    lines = listed if granted else [" - Permissions: None granted."]
    return "\n".join([f"Status for App: {app_name}", *lines])


@user_tools.read()
def check_app_permissions(db: Records, app_name: AppName) -> str:
    """See what an app is allowed to use."""
    if (granted := _granted(db, app_name)) is None:
        return f"App '{app_name}' not found on this phone."
    if not granted:
        return f"App '{app_name}' currently has no permissions granted."
    return f"App '{app_name}' has permission for: {', '.join(granted)}."


@user_tools.write()
def grant_app_permission(
    db: Records,
    app_name: AppName,
    permission: Annotated[str, about("One of sms, storage, phone and network.")],
) -> str:
    """Allow an app to use something."""
    app, permission = device(db)["app_statuses"].get(app_name), permission.lower()
    if app is None:
        return _shown(db, f"Error. App '{app_name}' not found. Cannot grant permission.")
    if permission not in app["permissions"]:
        problem = f"Error. Permission '{permission}' not tracked for app '{app_name}'"
        return _shown(db, f"{problem}, available permissions: {list(app['permissions'])}")
    app["permissions"][permission] = True
    return _shown(db, f"Success. Permission '{permission}' granted to app '{app_name}'.")


@user_tools.read()
def can_send_mms(db: Records) -> str:
    """Try whether the messaging app can send a picture message."""
    return f"Your messaging app {'can' if phone.sends_mms(db) else 'cannot'} send MMS messages."


@user_tools.write()
def reboot_device(db: Records) -> str:
    """Restart the phone, which makes it join the network afresh."""
    resets = phone.apn(db)["reset_at_reboot"]
    if resets:
        device(db)["active_apn_settings"] = APNSettings().model_dump()
    phone.search(db)
    return _shown(db, "Resetting APN settings...\n" * resets + "Restarting network services...")


@user_tools.read()
def check_payment_request(db: Records) -> str:
    """See whether the carrier has asked you to pay a bill."""
    if (request := surroundings(db)["payment_request"]) is None:
        return "No payment request has been made."
    return f"You are asked to pay {request['amount_due']} USD for bill {request['bill_id']}."


@user_tools.write()
def make_payment(db: Records) -> str:
    """Pay the bill that the carrier has asked you to pay."""
    if (request := surroundings(db)["payment_request"]) is None:
        return "You do not have a payment request."
    request["paid"] = True
    return f"Payment of {request['amount_due']} USD has been made for bill {request['bill_id']}."


def _on(value: bool) -> str:
    return "ON" if value else "OFF"


def _yes(value: bool) -> str:
    return "Yes" if value else "No"


def _shown(db: Records, text: str) -> str:
    return f"{text}\n{phone.status_bar(db)}"


def _flip(db: Records, setting: str, label: str, *, search: bool = False) -> str:
    state = device(db)
    state[setting] = not state[setting]
    if search:
        phone.search(db)
    return _shown(db, f"{label} is now {_on(state[setting])}.")


def _granted(db: Records, app_name: str) -> list[str] | None:
    app = device(db)["app_statuses"].get(app_name)
    return app and [name for name, allowed in app["permissions"].items() if allowed]
