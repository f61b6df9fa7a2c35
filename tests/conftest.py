import pytest

pytest.register_assert_rewrite("helpers")
pytest_plugins = ["pages", "cluster"]


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
