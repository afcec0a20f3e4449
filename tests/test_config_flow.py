import asyncio
import hashlib
from pathlib import Path
from unittest.mock import patch

import pytest
from homeassistant.config_entries import ConfigEntryState
from homeassistant.helpers import issue_registry as ir

from custom_components.own_words import model_files
from scripts.devtools.demo.demo_house.devices import SilentVoice
from tests.harness.speech import clip

CONTENT = b"a small stand-in for the weights"
PERSON = {"name": "Tester", "language": "en"}


class Hub:
    """Stands in for the model hub; an answer is a file's bytes or an error."""

    def __init__(self):
        self.answer = CONTENT
        self.requests = 0

    def download(self, _repository, name, *, revision, local_dir, token, tqdm_class):
        assert revision == model_files.REVISION
        self.requests += 1
        if isinstance(self.answer, Exception):
            raise self.answer
        with tqdm_class(total=len(CONTENT)) as progress:
            progress.update(len(CONTENT) // 2)
            progress.update(len(CONTENT) // 2)
        Path(local_dir, name).write_bytes(self.answer)


@pytest.fixture
def hub(house):
    hub = Hub()
    digest = hashlib.sha256(CONTENT).hexdigest()
    pinned = model_files.ModelFile("model.safetensors", len(CONTENT), digest)
    with (
        patch.object(model_files, "FILES", (pinned,)),
        patch.object(model_files, "hf_hub_download", hub.download),
        patch("custom_components.own_words.async_setup_entry", return_value=True),
        patch("custom_components.own_words.async_unload_entry", return_value=True),
    ):
        yield hub


async def begin(hass, answer=PERSON):
    step = await hass.config_entries.flow.async_init(
        "own_words", context={"source": "user"}
    )
    return await submit(hass, step, answer)


async def submit(hass, step, answer):
    step = await hass.config_entries.flow.async_configure(step["flow_id"], answer)
    if step["type"] == "progress":
        await hass.async_block_till_done(wait_background_tasks=True)
        step = await hass.config_entries.flow.async_configure(step["flow_id"])
    return step


async def test_the_model_is_fetched_once_with_progress(hub, hass):
    progress = []
    hass.bus.async_listen(
        "data_entry_flow_progress_update",
        lambda event: progress.append(event.data["progress"]),
    )

    for name in ("Tester", "Demo"):
        step = await begin(hass, {**PERSON, "name": name})
        step = await submit(hass, step, {})
        assert (step["type"], step["title"]) == ("create_entry", name)

    assert hub.requests == 1
    assert sorted(progress) == [0.5, 1.0]


@pytest.mark.parametrize(
    ("answer", "error"),
    [(OSError("no route"), "download_failed"), (CONTENT[::-1], "download_damaged")],
)
async def test_a_broken_download_leaves_nothing_and_can_be_retried(
    hub, hass, answer, error
):
    hub.answer = answer
    step = await begin(hass)
    assert (step["step_id"], step["errors"]) == ("model", {"base": error})
    assert not list(Path(hass.config.cache_path("own_words", "model")).iterdir())  # noqa: ASYNC240

    hub.answer = CONTENT
    assert (await submit(hass, step, {}))["step_id"] == "essential"


async def test_a_named_folder_is_checked_and_nothing_is_fetched(hub, hass, tmp_path):
    answer = {"model_folder": " whisper "}
    step = await begin(hass, {**PERSON, **answer})
    assert step["errors"] == {"base": "model_missing"}

    (tmp_path / "whisper").mkdir()
    (tmp_path / "whisper/model.safetensors").write_bytes(CONTENT[::-1])
    step = await submit(hass, step, answer)
    assert step["errors"] == {"base": "model_damaged"}

    (tmp_path / "whisper/model.safetensors").write_bytes(CONTENT)
    step = await submit(hass, await submit(hass, step, answer), {})
    assert step["data"]["model_folder"] == str(tmp_path / "whisper")
    assert hub.requests == 0


async def test_a_person_can_be_added_once_even_from_two_windows(hub, hass):
    first, second = await begin(hass), await begin(hass)
    await submit(hass, first, {})

    step = await begin(hass, {**PERSON, "name": " tester "})

    assert step["reason"] == "already_configured"
    flows = hass.config_entries.flow.async_progress()
    assert second["flow_id"] not in [flow["flow_id"] for flow in flows]


@pytest.mark.parametrize("name", ["  ", "x" * 61])
async def test_a_name_must_be_usable(hub, hass, name):
    step = await begin(hass, {**PERSON, "name": name})

    assert step["errors"] == {"name": "bad_name"}


@pytest.mark.parametrize(
    ("iot_class", "outcome"),
    [("local_push", "local_voice"), ("cloud_push", "cloud_voice"), (None, "no_voice")],
)
async def test_the_last_page_says_which_voice_replies(
    hub, house, hass, iot_class, outcome
):
    await house.voice.async_remove(force_remove=True)
    if iot_class:
        await house.add(SilentVoice("Voice"), iot_class=iot_class)

    step = await submit(hass, await begin(hass), {})

    assert step["description"] == outcome


async def test_a_lost_folder_is_a_repair_and_reconfiguring_mends_it(
    person, house, hass, model_folder
):
    entry = person.entry
    issue_id = f"model_absent_{entry.entry_id}"
    hass.config_entries.async_update_entry(
        entry, data={**entry.data, "model_folder": hass.config.path("gone")}
    )
    await hass.config_entries.async_reload(entry.entry_id)
    assert entry.state is ConfigEntryState.SETUP_RETRY
    assert ir.async_get(hass).async_get_issue("own_words", issue_id)

    step = await hass.config_entries.flow.async_init(
        "own_words", context={"source": "reconfigure", "entry_id": entry.entry_id}
    )
    await submit(hass, step, {"model_folder": str(model_folder)})
    await house.settle()

    assert entry.state is ConfigEntryState.LOADED
    assert not ir.async_get(hass).async_get_issue("own_words", issue_id)


async def test_a_restored_backup_fetches_the_model_again(
    person, house, hass, model_folder
):
    entry = person.entry
    hass.config_entries.async_update_entry(
        entry, data={**entry.data, "model_folder": ""}
    )
    loaded = asyncio.Event()

    def download(folder, _on_progress):
        folder.parent.mkdir(parents=True, exist_ok=True)
        folder.symlink_to(model_folder)

    with patch.object(model_files, "download", download):
        assert not await hass.config_entries.async_reload(entry.entry_id)
        entry.async_on_state_change(
            lambda: entry.state is ConfigEntryState.LOADED and loaded.set()
        )
        await asyncio.wait_for(loaded.wait(), 60)
    await house.settle()
    assert (await person.say(clip("let_me_see", 1))).reply
