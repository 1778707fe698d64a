"""The address that Share gives is one that students can reach."""

import socket
from types import SimpleNamespace

import psutil
import pytest

from linreg_app.address import home_addresses, network_addresses


def test_localhost_is_shared_as_this_computers_network_address(monkeypatch):
    monkeypatch.setattr("linreg_app.address.network_addresses", lambda: ["192.0.2.7"])
    homes, caveat = home_addresses("http://localhost:8501/lasso", "lasso", None)
    assert homes == ["http://192.0.2.7:8501/"] and "same network" in caveat
    monkeypatch.setenv("LINREG_PUBLIC_URL", "https://school.example/stats")
    assert home_addresses("http://localhost:8501/", "", None) == (
        ["https://school.example/stats/"],
        "",
    )


@pytest.mark.parametrize(("path", "page"), [("", ""), ("/", ""), ("/lasso", "lasso")])
def test_an_address_under_a_prefix_keeps_its_final_slash(path, page):
    home = "https://hub.example/user/ada/proxy/8501"
    assert home_addresses(home + path, page, "127.0.0.1") == ([f"{home}/"], "")


def test_the_real_adapter_comes_before_virtual_ones(monkeypatch):
    adapters = {
        "VMware Network Adapter VMnet8": ("00-50-56-C0-00-08", "192.168.80.1"),
        "Ethernet 2": ("0A-00-27-00-00-0C", "192.168.56.1"),
        "Local Area Connection": ("", "100.101.5.9"),
        "vEthernet (WSL)": ("00-15-5D-00-00-01", "172.20.0.1"),
        "Wi-Fi": ("3C-A0-67-00-00-01", "192.168.1.20"),
    }
    addresses = {
        name: [
            SimpleNamespace(family=psutil.AF_LINK, address=hardware),
            SimpleNamespace(family=socket.AF_INET, address=host),
        ]
        for name, (hardware, host) in adapters.items()
    }
    monkeypatch.setattr(psutil, "net_if_addrs", lambda: addresses)
    monkeypatch.setattr(
        psutil, "net_if_stats", lambda: dict.fromkeys(adapters, SimpleNamespace(isup=True))
    )
    first, *others = network_addresses()
    assert first == "192.168.1.20" and len(others) == 4
