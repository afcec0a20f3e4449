"""Fixtures for every test. None is automatic, so engine tests start no instance."""

import pytest

from scripts.devtools import model as model_cache


@pytest.fixture(scope="session")
def model_folder():
    return model_cache.model_folder()


@pytest.fixture(scope="session")
def model(model_folder):
    from custom_components.own_words.engine.model import SpeechModel  # noqa: PLC0415

    return SpeechModel.load(model_folder)
