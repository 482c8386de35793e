import json
import shutil
import threading
from urllib.error import HTTPError

import pytest

from bench.tuning.graph import build_graph
from memory.curation import configure_ledger
from memory.encoders import ENGLISH, FAMILIES, MULTILINGUAL
from memory.errors import UnavailableError
from memory.relevance.semantic import loading
from memory.relevance.semantic import models as checking
from memory.relevance.semantic.gate import load_gate
from memory.relevance.semantic.signals import CROWD, CROWD_SIGNAL, SIGNALS
from tests.ledgers import ask, remember
from tests.model_files import copy_english_models
from tests.processes import Installation, call, wait_until

OFFLINE = {"HF_HUB_OFFLINE": "1"}
each_family = pytest.mark.parametrize("family", FAMILIES, ids=lambda family: family.name)


@pytest.fixture
def ledger(semantic_ledger):
    return semantic_ledger


@each_family
def test_the_shipped_graphs_are_those_that_the_code_builds(family, models, multilingual_models):
    assert [one.role for one in family.models if one.graph.read_bytes() != build_graph(one)] == []


@each_family
def test_the_shipped_gate_weighs_exactly_the_signals_that_are_measured(family):
    curves = [item for formula in load_gate(family).formulas.values() for item in formula.curves.items()]
    assert {(key, tuple(curve.at)) for key, curve in curves} == {
        (key, signal.knots) for key, signal in (SIGNALS | {CROWD: CROWD_SIGNAL}).items()
    }


@pytest.mark.parametrize(
    ("part", "change", "message"),
    [("reader", {"name": "other"}, "other models"), ("reference", {"margin": -3.0}, "reference pair")],
)
def test_models_that_the_gate_was_not_fitted_to_are_refused(monkeypatch, part, change, message):
    gate = load_gate(ENGLISH)
    other = gate.model_copy(update={part: getattr(gate, part).model_copy(update=change)})
    monkeypatch.setattr(checking, "load_gate", lambda family: other)
    with pytest.raises(UnavailableError, match=message):
        checking.load_models(ENGLISH)


def test_without_the_models_the_server_is_lexical_says_so_and_tries_again(tmp_path, models):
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

        copy_english_models(tmp_path / "models", "*.safetensors")
        wait_until(lambda: call(f"{url}healthz")["profile"] == "semantic")
        reply = call(f"{url}api/v1/recall", token, {"query": "llm-gateway port"})
        assert (reply["profile"], reply["warnings"]) == ("semantic", [])
    assert "recall is lexical" in emr.server_log
    assert "multilingual" not in emr.server_log


def test_a_copied_folder_works_offline_and_damage_is_mended_or_named(tmp_path, models):
    folder = copy_english_models(tmp_path / "models")
    emr = Installation(tmp_path / "data", EMR_MODEL_DIR=str(folder), HF_HOME=str(tmp_path / "hub"), **OFFLINE)
    (folder / f"{models.reader.name}.tensors").write_bytes(b"torn")
    assert "are ready" in emr.run("fetch_models")
    (folder / ENGLISH.reader.folder.name / "tokenizer.json").write_bytes(b"torn")
    assert "tokenizer.json is not the pinned file" in emr.start("fetch_models").communicate()[1]
    shutil.rmtree(folder)


@pytest.fixture
def load_slowly(monkeypatch):
    """Gives a family a server's loader, which finishes when the test calls what this returns."""
    may_finish = threading.Event()

    def load_slowly(family, models):
        slow = loading.Loader(family)
        slow.in_background = True
        monkeypatch.setattr(loading, "load_models", lambda family: may_finish.wait(30) and models)
        monkeypatch.setitem(loading._loaders, family, slow)
        slow.start()
        return lambda: (may_finish.set(), slow.wait())

    yield load_slowly
    may_finish.set()


def test_healthz_and_the_page_say_when_the_models_are_loading(ledger, admin_client, load_slowly, models):
    def state():
        page = admin_client.get("/ledgers/team/recall/").text
        return admin_client.get("/healthz").status_code, "Recall is lexical for now" in page

    finish = load_slowly(ENGLISH, models)
    assert state() == (503, True)
    finish()
    assert state() == (200, False)


def test_a_ledger_answers_by_its_words_while_its_models_download(
    ledger, admin_client, load_slowly, multilingual_models, settings, tmp_path
):
    settings.MODEL_DIR = tmp_path
    MULTILINGUAL.reader.folder.mkdir()
    (MULTILINGUAL.reader.folder / "model.incomplete").write_bytes(bytes(3_000_000))
    finish = load_slowly(MULTILINGUAL, multilingual_models)
    configure_ledger(ledger, language="german")
    memory = remember(ledger, "Meine Schwester wohnt in Graz.")

    def state():
        reply = ask(ledger, "Wo wohnt meine Schwester?")
        shown = "3 of 960 MB" in admin_client.get("/ledgers/team/settings/").text
        return reply.ids, reply.profile, len(reply.warnings), shown, admin_client.get("/healthz").status_code

    assert state() == ([memory.id], "lexical", 1, True, 200)
    finish()
    assert state() == ([memory.id], "semantic", 0, False, 200)
