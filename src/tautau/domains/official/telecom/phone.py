"""The customer's phone and surroundings: their records, and what follows from them."""

from typing import Annotated, Literal

from tautau.domains.official.telecom.records import Record
from tautau.world.data import Json
from tautau.world.records import Records
from tautau.world.tools import Conflict, about

TABLE = "phone"

Signal = Literal["none", "poor", "fair", "good", "excellent"]
Network = Literal["none", "2G", "3G", "4G", "5G"]
Mode = Literal["4g_5g_preferred", "4g_only", "3g_only", "2g_only"]

_BARS = {"poor": "📶¹ Poor", "fair": "📶² Fair", "good": "📶³ Good", "excellent": "📶⁴ Excellent"}
_MBPS = {"none": 0.0, "2G": 0.25, "3G": 3.0, "4G": 55.0, "5G": 275.0}
_SHARE = {"none": 0.0, "poor": 0.2, "fair": 0.5, "good": 0.8, "excellent": 1.0}
_RATINGS = ((100, "Excellent"), (25, "Good"), (5, "Fair"), (1, "Poor"), (0, "Very Poor"))


class APNSettings(Record):
    apn_name: Annotated[Literal["internet", "broken"], about("The access point.")] = "internet"
    reset_at_reboot: Annotated[bool, about("Whether a reboot restores the defaults.")] = False
    mms_apn: Annotated[str | None, about("The access point for picture messages.")] = "mms"
    mmsc_url: Annotated[str | None, about("The server that picture messages need.")] = (
        "http://mms.carrier.com/mms/wapenc"
    )
    mms_proxy: Annotated[str | None, about("A proxy for picture messages.")] = None
    mms_port: Annotated[int | None, about("That proxy's port.")] = None


class Vpn(Record):
    server_address: str | None = None
    protocol: str | None = None
    server_performance: Literal["unknown", "poor", "fair", "good", "excellent"] = "unknown"


class Permissions(Record):
    sms: bool = False
    storage: bool = False
    phone: bool = False
    network: bool = False


class App(Record):
    app_name: str
    permissions: Permissions = Permissions()


class Handset(Record):
    sim_card_status: Literal["active", "missing", "locked_pin", "locked_puk"] = "active"
    sim_card_missing: bool = False
    airplane_mode: bool = False
    network_signal_strength: Signal = "good"
    network_technology_connected: Network = "5G"
    network_connection_status: Literal["connected", "searching", "no_service", "emergency_only"] = (
        "connected"
    )
    battery_level: int = 80
    data_enabled: bool = True
    roaming_enabled: bool = False
    network_mode_preference: Mode = "4g_5g_preferred"
    active_apn_settings: APNSettings = APNSettings()
    wifi_enabled: bool = False
    wifi_connected: bool = False
    wifi_ssid: str | None = None
    wifi_signal_strength: Signal = "none"
    wifi_calling_enabled: bool = False
    wifi_calling_mms_over_wifi: bool = False
    data_saver_mode: bool = False
    vpn_enabled_setting: bool = False
    vpn_connected: bool = False
    vpn_details: Vpn | None = None
    app_statuses: dict[str, App] = {
        "messaging": App(
            app_name="messaging", permissions=Permissions(sms=True, storage=True, phone=True)
        ),
        "browser": App(app_name="browser", permissions=Permissions(storage=True, network=True)),
    }


class PaymentRequest(Record):
    bill_id: str
    amount_due: float
    paid: bool = False


class Surroundings(Record):
    name: str | None = None
    phone_number: str | None = None
    is_abroad: bool = False
    roaming_allowed: bool = False
    signal_strength: dict[Network, Signal] = {
        "2G": "poor",
        "3G": "fair",
        "4G": "good",
        "5G": "excellent",
    }
    mobile_data_usage_exceeded: bool = False
    line_active: bool = True
    payment_request: PaymentRequest | None = None


class Phone(Record):
    device: Handset = Handset()
    surroundings: Surroundings = Surroundings()


def device(db: Records) -> Json:
    return db.edit(TABLE, "device")


def surroundings(db: Records) -> Json:
    return db.edit(TABLE, "surroundings")


def apn(db: Records) -> Json:
    settings = device(db)["active_apn_settings"]
    if not isinstance(settings, dict):  # Quirk.UNCHECKED_ARGUMENTS
        raise Conflict("The APN settings are not an object. Set them again.")
    return settings


def sim(db: Records) -> str:
    return "missing" if device(db)["sim_card_missing"] else str(device(db)["sim_card_status"])


def search(db: Records) -> None:
    """Look for a network. Nothing else changes the signal (Quirk.STALE_SIGNAL)."""
    phone, around = device(db), surroundings(db)

    def join(network: str) -> None:
        phone["network_connection_status"] = "no_service" if network == "none" else "connected"
        phone["network_technology_connected"] = network
        phone["network_signal_strength"] = around["signal_strength"].get(network, "none")

    match phone["network_mode_preference"]:
        case _ if sim(db) != "active" or phone["airplane_mode"]:
            join("none")
        case "4g_5g_preferred" if around["signal_strength"].get("5G", "none") != "none":
            join("5G")
        case "3g_only":
            join("3G")
        case "2g_only":
            join("2G")
        case _:
            join("4G")
    if apn(db)["apn_name"] == "broken" or not around["line_active"]:
        join("none")


def has_data(db: Records) -> bool:
    phone, around = device(db), surroundings(db)
    may_roam = phone["roaming_enabled"] and around["roaming_allowed"]
    return bool(
        phone["data_enabled"]
        and not phone["airplane_mode"]
        and phone["network_signal_strength"] != "none"
        and phone["network_connection_status"] != "no_service"
        and (may_roam or not around["is_abroad"])
        and not around["mobile_data_usage_exceeded"]
    )


def speed(db: Records) -> tuple[float, str]:
    """Megabits a second, and their rating."""
    if not has_data(db):
        return 0.0, "No Connection"
    phone = device(db)
    vpn = phone["vpn_connected"] and phone["vpn_details"]
    brake = 0.1 if vpn and vpn["server_performance"] == "poor" else 1.0
    brake *= 0.2 if phone["data_saver_mode"] else 1.0
    best = _MBPS[phone["network_technology_connected"]] * _SHARE[phone["network_signal_strength"]]
    mbps = round(best * brake, 2)
    return mbps, next(rating for least, rating in _RATINGS if mbps >= least)


def sends_mms(db: Records) -> bool:
    phone = device(db)
    allowed = phone["app_statuses"].get("messaging", {}).get("permissions", {})
    return bool(
        has_data(db)
        and phone["network_technology_connected"] != "2G"
        and not (phone["wifi_calling_enabled"] and phone["wifi_calling_mms_over_wifi"])
        and apn(db)["mmsc_url"] is not None
        and allowed.get("storage")
        and allowed.get("sms")
    )


def status_bar(db: Records) -> str:
    phone = device(db)
    network, ssid = phone["network_technology_connected"], phone["wifi_ssid"]
    radio, joined = not phone["airplane_mode"], network != "none"
    data = joined and phone["data_enabled"]
    icons = (
        ("✈️ Airplane Mode", not radio),
        (_BARS.get(phone["network_signal_strength"], "📵 No Signal"), radio),
        (network, radio and joined),
        ("📱 Data Enabled" if data else "📵 Data Disabled", radio),
        ("🔽 Data Saver", radio and data and phone["data_saver_mode"]),
        (
            f"📡 Connected to {ssid}" if ssid else "📡 Enabled",
            phone["wifi_enabled"] and phone["wifi_connected"],
        ),
        ("🔒 VPN Connected", phone["vpn_connected"]),
        (f"🔋 {phone['battery_level']}%", True),
    )
    return "Status Bar: " + " | ".join(icon for icon, shown in icons if shown)
