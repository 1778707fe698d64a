"""The address at which students can reach this server."""

import ipaddress
import os
import socket
from urllib.parse import urlsplit

import psutil


def public_address(seen_as: str, page: str, listens_on: str | None) -> tuple[str, str]:
    """A page's address, and what limits its reach ("" if nothing is known to).

    `seen_as` is the address in the sharer's browser, which is of no use to others if it is
    localhost.
    """
    if configured := os.environ.get("LINREG_PUBLIC_URL"):
        return f"{configured.rstrip('/')}/{page}", ""
    url = urlsplit(seen_as)
    if not _is_local(url.hostname or ""):
        return seen_as, ""
    if listens_on and _is_local(listens_on) and not _is_everywhere(listens_on):
        return seen_as, "This server answers only this computer, so others cannot open the link."
    hosts = network_addresses()
    if not hosts:
        return seen_as, "This computer is on no network, so others cannot open the link."
    netloc = f"{hosts[0]}:{url.port}" if url.port else hosts[0]
    caveat = (
        "Students must be on the same network as this computer. "
        "If they reach it by another address, set LINREG_PUBLIC_URL to that."
    )
    return url._replace(netloc=netloc).geturl(), caveat


def network_addresses() -> list[str]:
    """This computer's own addresses, read from its interfaces: nothing is sent to find them."""
    states = psutil.net_if_stats()
    virtual = ("docker", "br-", "veth", "virbr", "vmnet", "vbox", "vEthernet", "utun", "tun")
    interfaces = sorted(psutil.net_if_addrs().items(), key=lambda item: item[0].startswith(virtual))
    return [
        address.address
        for name, addresses in interfaces
        for address in addresses
        if address.family == socket.AF_INET
        and name in states
        and states[name].isup
        and not _is_local(address.address)
    ]


def _is_everywhere(host: str) -> bool:
    return host in ("0.0.0.0", "::")


def _is_local(host: str) -> bool:
    try:
        address = ipaddress.ip_address(host)
    except ValueError:
        return host == "localhost"
    return address.is_loopback or address.is_link_local or address.is_unspecified
