"""Vega-Lite charts of one algorithm's figures against k, by version."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from ..jobs.views import Job

Chart = dict[str, Any]

METRICS = {"slices": "Slices", "dsps": "DSPs", "brams": "Block RAMs", "fmax_mhz": "fmax (MHz)", "atp": "ATP (slice ms)"}
# Okabe and Ito's colours, which colour-blind readers can tell apart. Each version has its own shape too.
VERSIONS = {
    1: ("1: LUTs", "#E69F00", "circle"),
    2: ("2: hard multipliers", "#56B4E9", "square"),
    3: ("3: LUTs, pipelined", "#D55E00", "triangle-up"),
    4: ("4: hard multipliers, pipelined", "#0072B2", "diamond"),
}


def charts_against_k(jobs: Sequence[Job]) -> dict[str, Chart]:
    variants = _variants(jobs)
    return {title: _chart(metric, title, jobs, variants) for metric, title in METRICS.items()}


def _settings(job: Job) -> dict[str, object]:
    return {**job.spec.params, "branch": job.source.branch, "target_mhz": job.spec.target_mhz}


def _variants(jobs: Sequence[Job]) -> dict[str, str]:
    """For each job, what tells it from others of its version and k. Only equal variants are joined by a line."""
    seen: dict[tuple[int, int, str], set[object]] = defaultdict(set)
    for job in jobs:
        for name, value in _settings(job).items():
            seen[job.spec.version, job.spec.k, name].add(value)
    varying = {name for (_, _, name), values in seen.items() if len(values) > 1}
    return {
        job.id: " ".join(f"{n}={v}" for n, v in _settings(job).items() if n in varying and v is not None) or "default"
        for job in jobs
    }


def _chart(metric: str, title: str, jobs: Sequence[Job], variants: dict[str, str]) -> Chart:
    values = [
        {
            "k": job.spec.k,
            "version": job.spec.version,
            "variant": variants[job.id],
            "params": job.spec.params_text() or "none",
            "value": value,
            **dict(zip(("lowest", "highest"), job.ranges.get(metric, (value, value)), strict=True)),
            "url": f"/jobs/{job.id}",
        }
        for job in jobs
        if (value := getattr(job.metrics, metric)) is not None
    ]
    _, colours, shapes = zip(*VERSIONS.values(), strict=True)
    by_version = {"field": "version", "type": "nominal", "legend": None}
    whole = {"tickMinStep": 1, "format": "d"} if metric in ("slices", "dsps", "brams") else {}
    y = {"type": "quantitative", "title": None, "axis": {"tickCount": 5, **whole}}
    several = len(set(variants.values())) > 1
    dashes = {"field": "variant", "title": None, "legend": {"orient": "bottom", "columns": 1} if several else None}
    return {
        "description": f"{title} against the digit width, by version",
        "width": "container",
        "height": 190,
        "data": {"values": values},
        "encoding": {
            "x": {
                "field": "k",
                "type": "ordinal",
                "title": "k (bits)",
                "axis": {"labelAngle": 0},
                "scale": {"paddingInner": 0.7},
            },
            # Side by side, so that versions with equal figures do not hide each other.
            "xOffset": {"field": "version"},
            "color": by_version | {"scale": {"domain": list(VERSIONS), "range": colours}},
        },
        "layer": [
            {"mark": "line", "encoding": {"y": {"field": "value", **y}, "strokeDash": dashes}},
            {"mark": "rule", "encoding": {"y": {"field": "lowest", **y}, "y2": {"field": "highest"}}},
            {
                "mark": {"type": "point", "filled": True, "size": 70, "opacity": 1},
                "encoding": {
                    "y": {"field": "value", **y},
                    "shape": by_version | {"scale": {"domain": list(VERSIONS), "range": shapes}},
                    "href": {"field": "url"},
                    "tooltip": [
                        {"field": "value", "title": title},
                        *({"field": name} for name in ("lowest", "highest", "k", "version", "params")),
                    ],
                },
            },
        ],
    }
