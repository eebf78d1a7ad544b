"""The verdict on a generated task. It needs only what a run stores, so it outlives the business."""

from tautau.grading.conduct import breaches
from tautau.grading.diff import diff
from tautau.grading.told import untold
from tautau.grading.verdict import Verdict, cut_short
from tautau.world.gold import Gold
from tautau.world.transcript import NORMAL_ENDS, Transcript


def grade_generated(gold: Gold, transcript: Transcript) -> Verdict:
    if transcript.ended not in NORMAL_ENDS:
        return Verdict(None, 0.0, findings=(cut_short(transcript.ended),))
    found = {
        "DB": diff(gold.changes, transcript.changes),
        "TELL": list(untold(gold, transcript.messages)),
        "CONDUCT": list(dict.fromkeys(breaches(gold, transcript.messages))),
    }
    findings = tuple(finding for part in found.values() for finding in part)
    parts = {name: float(not part) for name, part in found.items()}
    return Verdict(None, float(not findings), parts, findings)
