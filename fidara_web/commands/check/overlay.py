"""The overlay: each part of it must work for at least one of the users."""

from collections.abc import Sequence
from datetime import datetime

from fidara_core.catalogue.access import Access
from fidara_core.catalogue.overlay import Overlay
from fidara_core.catalogue.overlay_faults import OverlayFault
from fidara_core.ir.overlay_trials import overlay_faults
from fidara_web.commands.check.report import Report, counted

# A user who has more sees more of what is wrong, so the first kind that any user meets is reported.
KINDS = ("mistake", "withheld", "no_table", "optional")
MENDS = {
    "mistake": "Correct the overlay.",
    "no_table": "Correct the name, add a token that can read it, or mark the table `optional: true`.",
}


def check_overlay(report: Report, overlay: Overlay, accesses: Sequence[Access]) -> None:
    if not (accesses and (overlay.tables or overlay.metrics or overlay.key_metrics)):
        return
    each_user = [overlay_faults(access, datetime.now()) for access in accesses]
    before, absent = report.fault_count, 0
    for place in dict.fromkeys(fault.place for faults in each_user for fault in faults):
        met = [_at(place, faults) for faults in each_user]
        if not all(met):
            continue
        fault = min(filter(None, met), key=lambda fault: KINDS.index(fault.kind))
        if fault.kind in MENDS:
            report.fault(f"overlay {place}", fault.message, MENDS[fault.kind])
        elif fault.kind == "optional":
            absent += 1
        elif place.startswith("metrics.") or ".computed." in place or ".filters." in place:
            what = "it uses a column that every token is denied, so it was not tried"
            report.warn(f"overlay {place}", what, "Add a token that can read it.")
    skipped = f", but for {counted(absent, 'optional part')} that these users lack" * bool(absent)
    report.passed_since(before, "overlay", f"its names and definitions work{skipped}")


def _at(place: str, faults: Sequence[OverlayFault]) -> OverlayFault | None:
    """The fault of this part for one user, or that of the table or column that it belongs to."""
    own = (fault for fault in faults if fault.place == place)
    whole = (fault for fault in faults if place.startswith(f"{fault.place}."))
    return next(own, None) or next(whole, None)
