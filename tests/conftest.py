"""Fixtures for every test. None is automatic, so engine tests start no instance."""

import pytest

from custom_components.own_words.engine.model import SpeechModel
from scripts.devtools import model as model_cache

pytest_plugins = ["tests.harness.fixtures"]


@pytest.fixture(scope="session")
def model_folder():
    return model_cache.model_folder()


@pytest.fixture(scope="session")
def model(model_folder):
    return SpeechModel.load(model_folder)
