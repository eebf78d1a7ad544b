"""The functions by which a task puts the phone out of order, and checks that it works again."""

from collections.abc import Callable
from typing import get_args

from tautau.domains.official.telecom import phone, phone_tools
from tautau.domains.official.telecom.phone import Handset, device, surroundings
from tautau.world.records import Records
from tautau.world.tools import Invalid

user_tools = phone_tools.user_tools
backstage = user_tools.backstage


@backstage
def set_user_info(db: Records, name: str, phone_number: str) -> None:
    surroundings(db).update(name=name, phone_number=phone_number)


@backstage
def set_user_location(db: Records, abroad: bool) -> None:
    surroundings(db)["is_abroad"] = abroad


def _switch(name: str, toggle: Callable[[Records], str], setting: str, wanted: bool) -> None:
    """Declares a function that toggles a setting once or twice, with all that toggling does."""

    def turn(db: Records) -> None:
        toggle(db)
        if device(db)[setting] != wanted:
            toggle(db)

    turn.__name__ = name
    backstage(turn)


_switch("turn_airplane_mode_on", phone_tools.toggle_airplane_mode, "airplane_mode", True)
_switch("turn_airplane_mode_off", phone_tools.toggle_airplane_mode, "airplane_mode", False)
_switch("turn_roaming_on", phone_tools.toggle_roaming, "roaming_enabled", True)
_switch("turn_roaming_off", phone_tools.toggle_roaming, "roaming_enabled", False)
_switch("turn_data_saver_mode_on", phone_tools.toggle_data_saver_mode, "data_saver_mode", True)
_switch("turn_data_saver_mode_off", phone_tools.toggle_data_saver_mode, "data_saver_mode", False)
_switch("turn_data_off", phone_tools.toggle_data, "data_enabled", False)


@backstage
def turn_data_on(db: Records) -> None:
    device(db)["data_enabled"] = True


@backstage
def simulate_network_search(db: Records) -> None:
    phone.search(db)


@backstage
def unseat_sim_card(db: Records) -> None:
    device(db)["sim_card_missing"] = True
    phone.search(db)


@backstage
def lock_sim_card(db: Records, mode: str) -> None:
    if mode in ("pin", "puk"):
        device(db)["sim_card_status"] = f"locked_{mode}"
    phone.search(db)


@backstage
def break_apn_settings(db: Records) -> None:
    phone.apn(db)["apn_name"] = "broken"
    phone.search(db)


@backstage
def break_apn_mms_setting(db: Records) -> None:
    phone.apn(db)["mmsc_url"] = None


@backstage
def break_vpn(db: Records) -> None:
    slow = {"server_performance": "poor"}
    db.put(phone.TABLE, phone_tools.SPOILT_VPN, phone_tools.VPN | slow)  # Quirk.SPOILT_VPN
    phone_tools.connect_vpn(db)
    device(db)["vpn_details"].update(slow)


@backstage
def set_wifi_calling(db: Records, enabled: bool, mms_over_wifi: bool | None = None) -> None:
    if device(db)["wifi_calling_enabled"] != enabled:
        phone_tools.toggle_wifi_calling(db)
    if mms_over_wifi is not None:
        device(db)["wifi_calling_mms_over_wifi"] = mms_over_wifi


@backstage
def remove_app_permission(db: Records, app_name: str, permission: str) -> None:
    app, permission = device(db)["app_statuses"].get(app_name), permission.lower()
    if app and permission in app["permissions"]:
        app["permissions"][permission] = False


@backstage
def assert_airplane_mode_status(db: Records, expected_status: bool) -> bool:
    return bool(device(db)["airplane_mode"] == expected_status)


@backstage
def assert_service_status(db: Records, expected_status: str) -> bool:
    field = "network_connection_status"
    if expected_status not in get_args(Handset.model_fields[field].annotation):
        raise Invalid(f"{expected_status!r} is not a status of the network")
    return bool(device(db)[field] == expected_status)


@backstage
def assert_mobile_data_status(db: Records, expected_status: bool) -> bool:
    return phone.has_data(db) == expected_status


@backstage
def assert_mobile_roaming_status(db: Records, expected_status: bool) -> bool:
    return bool(device(db)["roaming_enabled"] == expected_status)


@backstage
def assert_mobile_data_saver_mode_status(db: Records, expected_status: bool) -> bool:
    return bool(device(db)["data_saver_mode"] == expected_status)


@backstage
def assert_mobile_data_usage_exceeded(db: Records, expected_status: bool) -> bool:
    return bool(surroundings(db)["mobile_data_usage_exceeded"] == expected_status)


@backstage
def assert_internet_speed(
    db: Records, expected_speed: float, expected_desc: str | None = None
) -> bool:
    mbps, rating = phone.speed(db)
    return mbps >= expected_speed and (
        expected_desc is None or rating.lower() == expected_desc.lower()
    )


@backstage
def assert_internet_not_excellent(db: Records) -> bool:
    return phone.speed(db)[1] != "Excellent"


@backstage
def assert_can_send_mms(db: Records, expected_status: bool) -> bool:
    return phone.sends_mms(db) == expected_status
