"""The open flow: Yosys and nextpnr, for ECP5 and iCE40 parts."""

from .flow import OpenFlow

TOOLCHAIN = OpenFlow()
