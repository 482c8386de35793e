import pytest

from memory.curation import get_ledger, set_member
from memory.demo import load_demo


@pytest.fixture
def demo(db, models):
    load_demo()
    return get_ledger("demo")


@pytest.fixture
def reviewer(demo, django_user_model):
    user = django_user_model.objects.create_user("rita", password="correct horse")
    set_member(demo, user, "reviewer")
    return user
