"""Says "about 'staging', not 'production'" of the nearest miss. It runs a model, so only abstentions pay."""

from dataclasses import replace

from memory.metrics import stage
from memory.retrieval.finding import Finding, near_misses
from memory.retrieval.output import wording
from memory.retrieval.stages.context import RecallContext


@stage("contrasts")
def name_contrasts(context: RecallContext, findings: list[Finding]) -> list[Finding]:
    nearest = near_misses(findings)[:1]
    if not nearest or any(finding.served for finding in findings):
        return findings
    return [_with_contrast(context, finding) if finding is nearest[0] else finding for finding in findings]


def _with_contrast(context: RecallContext, finding: Finding) -> Finding:
    check = finding.checks[0]
    if check.key != "min_answer_probability" or check.passed:
        return finding
    contrast = context.scorer.contrast(context.visible.index.entry(finding.memory.id))
    if contrast is None:
        return finding
    return replace(finding, lacks=wording.lacks(contrast), reason=wording.gate_reason([check], contrast))
