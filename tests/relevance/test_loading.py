import json
import shutil
import threading
from urllib.error import HTTPError

import pytest

from memory.encoders.files import ENGLISH
from memory.errors import UnavailableError
from memory.relevance.semantic import models as loading
from memory.relevance.semantic.gate import load_gate
from memory.relevance.semantic.signals import CROWD, CROWD_SIGNAL, SIGNALS
from memory.views import monitoring, recalls
from tests.processes import Installation, call, wait_until

OFFLINE = {"HF_HUB_OFFLINE": "1"}
ONLY_FOR_BUILDING = shutil.ignore_patterns("*.safetensors", "Xenova*")


@pytest.fixture
def ledger(semantic_ledger):
    return semantic_ledger


def test_the_shipped_gate_weighs_exactly_the_signals_that_are_measured():
    curves = [item for formula in load_gate().formulas.values() for item in formula.curves.items()]
    assert {(key, tuple(curve.at)) for key, curve in curves} == {
        (key, signal.knots) for key, signal in (SIGNALS | {CROWD: CROWD_SIGNAL}).items()
    }


@pytest.mark.parametrize(
    ("part", "change", "message"),
    [("reader", {"name": "other"}, "other models"), ("reference", {"margin": -3.0}, "reference pair")],
)
def test_models_that_the_gate_was_not_fitted_to_are_refused(monkeypatch, part, change, message):
    gate = load_gate()
    other = gate.model_copy(update={part: getattr(gate, part).model_copy(update=change)})
    monkeypatch.setattr(loading, "load_gate", lambda: other)
    with pytest.raises(UnavailableError, match=message):
        loading.load_models()


def test_without_the_models_the_server_is_lexical_says_so_and_tries_again(tmp_path, settings, models):
    empty = {"EMR_MODEL_DIR": str(tmp_path / "models"), "HF_HOME": str(tmp_path / "hub")}
    emr = Installation(tmp_path / "data", **empty, **OFFLINE)
    with emr.serving("--demo") as (url, _):
        token = emr.run("create_token", "--ledger", "demo", "--scope", "read").strip()
        assert call(f"{url}healthz")["profile"] == "lexical"
        reply = call(f"{url}api/v1/recall", token, {"query": "llm-gateway port"})
        assert (reply["profile"], reply["verdict"]) == ("lexical", "answered")
        asked = {"name": "emr_recall", "arguments": {"query": "llm-gateway port"}}
        over_mcp = call(
            f"{url}mcp", token, {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": asked}
        )
        answered = call(f"{url}api/v1/answer", token, asked["arguments"])
        for one in (reply, answered, over_mcp["result"]["structuredContent"]):
            assert (one["profile"], "by their words alone" in one["warnings"][0]) == ("lexical", True)
        assert reply["warnings"][0] in reply["context"]
        with pytest.raises(HTTPError, match="503") as refusal:
            call(f"{url}api/v1/recall", token, {"query": "llm-gateway port", "profile": "semantic"})
        assert json.load(refusal.value)["code"] == "unavailable"
        assert "could not be downloaded" in emr.start("fetch_models").communicate()[1]

        shutil.copytree(settings.MODEL_DIR, tmp_path / "models", dirs_exist_ok=True, ignore=ONLY_FOR_BUILDING)
        wait_until(lambda: call(f"{url}healthz")["profile"] == "semantic")
        reply = call(f"{url}api/v1/recall", token, {"query": "llm-gateway port"})
        assert (reply["profile"], reply["warnings"]) == ("semantic", [])
    assert "recall is lexical" in emr.server_log


def test_a_copied_folder_works_offline_and_damage_is_mended_or_named(tmp_path, settings, models):
    folder = shutil.copytree(settings.MODEL_DIR, tmp_path / "models")
    emr = Installation(tmp_path / "data", EMR_MODEL_DIR=str(folder), HF_HOME=str(tmp_path / "hub"), **OFFLINE)
    (folder / f"{models.reader.name}.onnx").write_bytes(b"torn")
    assert "are ready" in emr.run("fetch_models")
    (folder / ENGLISH.reader.folder.name / "tokenizer.json").write_bytes(b"torn")
    assert "tokenizer.json is not the pinned file" in emr.start("fetch_models").communicate()[1]
    shutil.rmtree(folder)


def test_healthz_and_the_page_say_when_the_models_are_loading(ledger, admin_client, monkeypatch, models):
    may_finish, slow = threading.Event(), loading.Loader()
    monkeypatch.setattr(loading, "load_models", lambda: may_finish.wait(30) and models)
    for module in (monitoring, recalls):
        monkeypatch.setattr(module, "loader", slow)

    def state():
        page = admin_client.get("/ledgers/team/recall/").text
        return admin_client.get("/healthz").status_code, "Recall is lexical for now" in page

    slow.start_in_background()
    assert state() == (503, True)
    may_finish.set()
    slow.wait()
    assert state() == (200, False)
