from typing import Any

from django import forms
from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import redirect

from bench.data import FITTED_ON, shipped_suites
from bench.jobs import TRACE_JSON, cancel_run, start_run
from bench.models import BenchRun, State
from bench.reports import HALVES, HEADLINES, TRADED
from memory import access
from memory.errors import InvalidError, NotFoundError
from memory.retrieval import Profile, RecallSettings
from memory.views import (
    BOTH,
    WRITE,
    Form,
    PageRequest,
    actor,
    describe_trace,
    is_whole_number,
    page,
    show,
    trial_fields,
)

PAGE_SIZE = 30
CURVE_WIDTH, CURVE_HEIGHT = 400, 220


class RunForm(Form):
    suite = forms.ChoiceField(choices=lambda: [(name, name) for name in shipped_suites()], initial="studio")

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields |= trial_fields()


@page(BOTH)
def runs(request: PageRequest) -> HttpResponse:
    access.require_admin(request.user)
    defaults = RecallSettings().model_dump(mode="json")
    form = RunForm(request.POST or None, initial=defaults)
    if form.is_valid():
        suite, profile = form.cleaned_data.pop("suite"), Profile(form.cleaned_data.pop("profile"))
        settings = {name: value for name, value in form.cleaned_data.items() if value != defaults[name]}
        return redirect("run", start_run(suite, profile, settings, by=actor(request)).pk)
    BenchRun.fail_stalled()
    listed = Paginator(BenchRun.objects.defer("summary"), PAGE_SIZE).get_page(request.GET.get("page"))
    return show(
        request, "bench/list.html", {"form": form, "page": listed}, status=422 if form.errors else 200
    )


@page()
def run(request: PageRequest, run_key: int) -> HttpResponse:
    found = _run(request, run_key)
    context: dict[str, Any] = {"run": found, "headlines": HEADLINES, "traded": TRADED}
    if found.summary:
        is_fitted_on = any(found.suite in suites for suites in FITTED_ON.values())
        context |= {
            "summary": found.summary,
            "halves": [(label, found.summary["figures"][half]) for half, label in HALVES.items()],
            "fitted_on": is_fitted_on and found.profile == Profile.SEMANTIC,
            "systems": {f"EMR {found.profile}": found.summary["figures"], **found.summary["baselines"]},
            "broken_gates": sum(bool(gate["violations"]) for gate in found.summary["safety"]),
            "curve": _curve(found.summary["trade_off"]),
            "failures": found.cases.filter(right=False).defer("trace").order_by("half", "pk"),
        }
    return show(request, "bench/run.html", context)


@page(WRITE)
def cancel(request: PageRequest, run_key: int) -> HttpResponse:
    cancel_run(_run(request, run_key))
    return redirect("run", run_key)


@page()
def case(request: PageRequest, run_key: int, case_id: str) -> HttpResponse:
    found = _run(request, run_key)
    result = found.cases.filter(case_id=case_id, right=False).first()
    if result is None:
        raise NotFoundError(f"{case_id} is not a failure of this run.")
    context = describe_trace(TRACE_JSON.validate_python(result.trace)) | {"run": found, "case": result}
    return show(request, "bench/case.html", context)


@page()
def compare(request: PageRequest) -> HttpResponse:
    access.require_admin(request.user)
    keys = sorted({int(key) for key in request.GET.getlist("run") if is_whole_number(key)})
    pair = [_run(request, key) for key in keys[:3]]
    if len(pair) != 2 or pair[0].suite != pair[1].suite or {one.state for one in pair} != {State.FINISHED}:
        raise InvalidError("Choose two finished runs of the same suite to compare.")
    earlier, later = pair
    was_right = dict(earlier.cases.values_list("case_id", "right"))
    changed = [
        one for one in later.cases.defer("trace") if was_right.get(one.case_id, one.right) != one.right
    ]
    context = {
        "earlier": earlier,
        "later": later,
        "headlines": HEADLINES,
        "fixed": [one for one in changed if one.right],
        "broken": [one for one in changed if not one.right],
    }
    return show(request, "bench/compare.html", context)


def _run(request: PageRequest, run_key: int) -> BenchRun:
    access.require_admin(request.user)
    BenchRun.fail_stalled()
    if found := BenchRun.objects.filter(pk=run_key).first():
        return found
    raise NotFoundError(f"There is no run {run_key}.")


def _curve(trade_off: dict[str, Any]) -> list[dict[str, Any]]:
    """Near-misses answered to the right, top-5 upwards."""
    return [
        {
            "threshold": threshold,
            "figures": figures,
            "x": CURVE_WIDTH * (figures["near_miss_answered"]["value"] or 0),
            "y": CURVE_HEIGHT * (1 - (figures["top_5"]["value"] or 0)),
        }
        for threshold, figures in trade_off.items()
    ]
