"""The address at which students can reach this server."""

import ipaddress
import os
import re
import socket
from urllib.parse import urlsplit

import psutil

# Adapters that lead to virtual machines, containers and private networks, and not to the room.
VIRTUAL_NAME = re.compile(
    r"(?i)^(docker|br-|bridge|veth|virbr|utun|tun|tap|wg|zt)|vmnet|vmware|vbox|virtual|tailscale|"
    r"zerotier|vpn|bluetooth"
)
# Windows calls VirtualBox's adapter "Ethernet 2", so only its maker's prefix gives it away.
VIRTUAL_HARDWARE = ("0a0027", "005056c0")
TAILSCALE = ipaddress.ip_network("100.64.0.0/10")


def home_addresses(seen_as: str, page: str, listens_on: str | None) -> tuple[list[str], str]:
    """Where others may reach the app, likeliest first, and what limits that ("" if nothing does).

    `seen_as` is the address of `page` in the sharer's browser, which is of no use to others if it
    is localhost. Each address ends in a slash, which a proxy that strips a prefix needs.
    """
    if configured := os.environ.get("LINREG_PUBLIC_URL"):
        return [f"{configured.rstrip('/')}/"], ""
    url = urlsplit(seen_as)
    url = url._replace(path=f"{url.path.rstrip('/').removesuffix(f'/{page}' * bool(page))}/")
    seen = [url.geturl()]
    if not _is_local(url.hostname or ""):
        return seen, ""
    if listens_on and _is_local(listens_on) and not _is_everywhere(listens_on):
        return seen, "This server answers only this computer, so others cannot open the link."
    port = f":{url.port}" if url.port else ""
    if homes := [url._replace(netloc=host + port).geturl() for host in network_addresses()]:
        return homes, (
            "Students must be on the same network as this computer. "
            "If they reach it by another address, set LINREG_PUBLIC_URL to that."
        )
    return seen, "This computer is on no network, so others cannot open the link."


def network_addresses() -> list[str]:
    """This computer's own, real adapters first. Nothing is sent to find them."""
    states, is_virtual = psutil.net_if_stats(), {}
    for name, addresses in psutil.net_if_addrs().items():
        hardware = [
            re.sub("[-:]", "", each.address.lower())
            for each in addresses
            if each.family == psutil.AF_LINK
        ]
        looks_virtual = VIRTUAL_NAME.search(name) or any(
            each.startswith(VIRTUAL_HARDWARE) for each in hardware
        )
        for each in addresses if name in states and states[name].isup else ():
            if each.family == socket.AF_INET and not _is_local(each.address):
                is_virtual[each.address] = (
                    bool(looks_virtual) or ipaddress.ip_address(each.address) in TAILSCALE
                )
    return sorted(is_virtual, key=is_virtual.__getitem__)


def _is_everywhere(host: str) -> bool:
    return host in ("0.0.0.0", "::")


def _is_local(host: str) -> bool:
    try:
        address = ipaddress.ip_address(host)
    except ValueError:
        return host == "localhost"
    return address.is_loopback or address.is_link_local or address.is_unspecified
