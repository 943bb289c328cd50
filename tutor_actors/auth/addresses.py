"""Network addresses: whose a request is, and which the server may dial."""

from collections.abc import Sequence
from ipaddress import IPv4Address, IPv4Network, IPv6Address, IPv6Network, ip_address

Address = IPv4Address | IPv6Address
_GLOBAL_UNICAST = IPv6Network("2000::/3")  # leaves out NAT64 and other ways of wrapping an IPv4 address
_IETF = IPv4Network("192.0.0.0/24")


def _parse(text: str) -> Address | None:
    """Some proxies add a port."""
    text = text.strip()
    bare = (
        text[1:].partition("]")[0] if text.startswith("[") else text.partition(":")[0] if text.count(":") == 1 else text
    )
    try:
        address = ip_address(bare)
    except ValueError:
        return None
    return getattr(address, "ipv4_mapped", None) or address


def caller(peer: str, forwarded_for: Sequence[str], trusted: Sequence[IPv4Network | IPv6Network]) -> str:
    """The nearest hop that is not a trusted proxy. An IPv6 caller is a /64, since one household holds all of it."""
    address, hops = _parse(peer), ",".join(forwarded_for).split(",")
    while address and hops and any(address in network for network in trusted) and (hop := _parse(hops.pop())):
        address = hop
    if isinstance(address, IPv6Address):
        return str(IPv6Network((int(address), 64), strict=False))
    return str(address)


def is_public(text: str) -> bool:
    address = _parse(text)
    if isinstance(address, IPv6Address) and (address not in _GLOBAL_UNICAST or address.sixtofour or address.teredo):
        return False
    return address is not None and address.is_global and not address.is_multicast and address not in _IETF
