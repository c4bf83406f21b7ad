"""The algorithms and devices that a job may name."""

from fastapi import APIRouter

from ..hdl.catalogue import algorithms
from ..jobs.api.algorithm_info import algorithm_info
from ..jobs.api.answers import AlgorithmInfo, Page
from ..jobs.catalogue.devices import Device, devices
from .access.roles import READ
from .paging import PagingDep

router = APIRouter(tags=["catalogue"], dependencies=[READ])


@router.get("/algorithms")
def list_algorithms(paging: PagingDep) -> Page[AlgorithmInfo]:
    """Each algorithm with its parameters and their limits, R, ranges and citation."""
    return paging.of([algorithm_info(algorithm) for algorithm in algorithms().values()])


@router.get("/devices")
def list_devices(paging: PagingDep) -> Page[Device]:
    """Each listed part with its capacity and weights. Other part strings of these dies work too."""
    return paging.of(list(devices().values()))
