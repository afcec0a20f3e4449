"""A voice is personal data."""

import pytest

from custom_components.own_words.panel import COMMANDS
from custom_components.own_words.panel.views import VIEWS
from tests.harness.speech import clip
from tests.panel.client import RefusedError, as_file

YES = {"action": "yes"}
SAMPLES = {"frame": YES, "page": 0, "rate": 16_000, "skipped": [], "devices": {}}
SAMPLES |= {"carry_out": True, "confirmed": True}


def every_request():
    for command in COMMANDS:
        name = command._ws_command.removeprefix("own_words/")  # noqa: SLF001
        if name != "profiles":
            fields = set(map(str, command._ws_schema.schema))  # noqa: SLF001
            fields -= {"id", "type", "entry_id"}
            yield name, {field: SAMPLES.get(field, "light.x") for field in fields}


@pytest.fixture
async def stranger(client_for, hass_read_only_access_token):
    return await client_for(hass_read_only_access_token)


async def test_every_command_and_view_refuses_a_user_who_is_not_linked(
    person, panel, stranger
):
    lesson_id = (await panel.take(as_file(clip("yes", 1)), YES))["lesson_id"]

    assert await stranger.ask("profiles") == []
    for name, fields in every_request():
        with pytest.raises(RefusedError, match="unauthorized"):
            await stranger.ask(name, **fields)
    for view in VIEWS:
        path = view.url.split("/", 4)[-1].format(id=lesson_id)
        with pytest.raises(RefusedError, match="401"):
            await stranger.request(view.method, path)
    assert len(person.profile.library.lessons) == 1


async def test_no_view_answers_without_a_login(person, hass_client_no_auth):
    http = await hass_client_no_auth()
    for view in VIEWS:
        url = view.url.format(entry_id=person.entry.entry_id, id="any")
        assert (await http.request(view.method, url)).status == 401


async def test_a_linked_user_who_may_not_control_devices_can_look_but_not_teach(
    person, panel, stranger, hass_read_only_user
):
    lesson_id = (await panel.take(as_file(clip("yes", 1)), YES))["lesson_id"]
    await person.set_options(linked_users=[hass_read_only_user.id])

    assert len(await stranger.ask("profiles")) == 1
    response = await stranger.request("get", f"recording/{lesson_id}")
    assert response.headers["Cache-Control"] == "no-store"
    with pytest.raises(RefusedError, match="read_only"):
        await stranger.take(as_file(clip("no", 1)), YES)
    with pytest.raises(RefusedError, match="read_only"):
        await stranger.ask("erase")

    await person.set_options(linked_users=[])
    with pytest.raises(RefusedError, match="401"):
        await stranger.request("get", f"recording/{lesson_id}")
