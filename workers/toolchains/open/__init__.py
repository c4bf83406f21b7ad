"""The open flow: Yosys and nextpnr, for ECP5 and iCE40 parts. Yosys alone also estimates for other families."""

from .bitstream import OpenBitstreams
from .estimator import Estimator
from .flow import OpenFlow

RUNNERS = [OpenFlow(), Estimator(), OpenBitstreams()]
